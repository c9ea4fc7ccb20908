// Threads that wait between parallel loops, for callers with many short ones.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace mcxcl {

class Workers {
public:
    Workers() = default;
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers();

    /// Calls task(0) to task(count - 1) on all cores, the caller's included, and passes on what one of them throws.
    void for_each(std::size_t count, const std::function<void(std::size_t)>& task);
    /// The same for the pieces [first, end) of a count, each but the last of the given length.
    void for_pieces(std::size_t count, std::size_t length, const std::function<void(std::size_t, std::size_t)>& task);

private:
    void work(std::unique_lock<std::mutex>& lock);
    void serve();

    std::mutex mutex_;
    std::condition_variable started_, finished_;
    const std::function<void(std::size_t)>* task_ = nullptr;
    std::size_t count_ = 0, next_ = 0, running_ = 0;
    std::exception_ptr failure_;
    bool closing_ = false;
    std::vector<std::thread> threads_;
};

}  // namespace mcxcl
