#include "heap.hpp"

#include <random>

#include "heap_lists.hpp"
#include "testing.hpp"

using namespace mcxcl;

TEST_CASE("the heap's size and the device's limits change neither items nor checksum") {
    std::mt19937_64 random(4);
    Context roomy;
    for (int trial = 0; trial < 20; ++trial) {
        HeapJob job{1 + random() % 300, trial % 5 == 0 ? 0 : random() % 1500};
        const auto whole = exercise_heap(roomy, job);
        CHECK(whole.null_returns == 0);
        std::uint64_t items = 0;
        for (std::uint64_t list = 0; list < 2 * job.groups; ++list) {
            items += list_length(list, job.max_items);
        }
        CHECK(whole.items == items);

        const auto least = 72 + 4 * job.max_items;
        const MemoryLimits limits{least + random() % least, 2 * least + random() % (8 * least)};
        Context tight({.memory = limits});
        job.heap_bytes = trial % 2 == 0 ? least : UINT64_MAX;
        CAPTURE(trial, job.groups, job.max_items, limits.buffer_bytes, limits.total_bytes);
        const auto drained = exercise_heap(tight, job);
        CHECK(drained.items == items);
        CHECK(drained.checksum == whole.checksum);
        CHECK(drained.heap_bytes <= limits.total_bytes);
        CHECK((drained.null_returns > 0 || 4 * items <= drained.heap_bytes));
    }
}

TEST_CASE("lengths cover 0 to the most, evenly") {
    std::array<int, 4> counts{};
    for (std::uint64_t list = 0; list < 40'000; ++list) {
        ++counts.at(list_length(list, 3));
    }
    for (const int count : counts) {
        CHECK(std::abs(count - 10'000) < 5 * 87);  // the binomial's deviation is sqrt(40000 * 3 / 16)
    }
}

TEST_CASE("a list that is unknown, repeated, cut short or missing is caught") {
    using Words = std::vector<std::uint32_t>;
    ListChecker checker(3, 0);
    checker.check(Words{2, 0, 0, 0});
    CHECK_THROWS_WITH(checker.check(Words{3, 0}), mentions("list 3"));
    CHECK_THROWS_WITH(checker.check(Words{2, 0}), mentions("list 2"));
    CHECK_THROWS_WITH(checker.check(Words{1}), mentions("list 1"));
    CHECK_THROWS_WITH(checker.require_all(), mentions("never returned list 1"));
}
