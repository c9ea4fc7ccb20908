#include "parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace mcxcl {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (auto index = next++; index < count; index = next++) {
            task(index);
        }
    };
    static const std::size_t cores = std::thread::hardware_concurrency();
    std::vector<std::future<void>> workers;
    while (workers.size() + 1 < std::min(count, cores)) {
        workers.push_back(std::async(std::launch::async, work));
    }
    work();
    for (auto& worker : workers) {
        worker.get();
    }
}

}  // namespace mcxcl
