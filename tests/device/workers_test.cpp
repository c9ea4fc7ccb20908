#include "workers.hpp"

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

#include "testing.hpp"

using namespace mcxcl;

namespace {

bool runs_each_task_once(Workers& workers, std::size_t count) {
    std::vector<std::atomic<int>> calls(count);
    workers.for_each(count, [&](std::size_t task) {
        std::this_thread::yield();
        ++calls.at(task);
    });
    return std::ranges::all_of(calls, [](const auto& made) { return made == 1; });
}

}  // namespace

TEST_CASE("Workers run each task once, loop after loop") {
    Workers workers;
    for (std::size_t loop = 0; loop < 100; ++loop) {
        REQUIRE(runs_each_task_once(workers, loop * 7 % 23));
    }
}

TEST_CASE("The pieces of a count cover it once") {
    const auto count = GENERATE(as<std::size_t>{}, 0, 1, 63, 64, 65, 1000);
    std::vector<std::atomic<std::size_t>> lengths(count);
    Workers().for_pieces(count, 64, [&](std::size_t first, std::size_t end) { lengths.at(first) += end - first; });
    for (std::size_t first = 0; first < count; ++first) {
        REQUIRE(lengths[first] == (first % 64 == 0 ? std::min<std::size_t>(64, count - first) : 0));
    }
}

TEST_CASE("Workers pass on a failure once no task runs, and serve again") {
    Workers workers;
    for (std::size_t failing = 0; failing < 20; ++failing) {
        std::atomic<int> running = 0;
        const auto task = [&](std::size_t index) {
            if (index >= failing) {
                throw std::range_error("a task failed");
            }
            ++running;
            std::this_thread::yield();
            --running;
        };
        REQUIRE_THROWS_AS(workers.for_each(20, task), std::range_error);
        REQUIRE(running == 0);
        REQUIRE(runs_each_task_once(workers, 20));
    }
}
