// Work-groups allocate lists from a heap of arenas and fill them; the host drains the heap and verifies every list.
#pragma once

#include <cstdint>
#include <vector>

#include "workload.hpp"

namespace mcxcl {

struct HeapJob {
    static constexpr std::uint64_t most_groups = std::uint64_t{1} << 31;
    static constexpr std::uint64_t most_items = (std::uint64_t{1} << 31) - 1;

    std::uint64_t groups = 20000;
    std::uint64_t max_items = 200;
    std::uint64_t heap_bytes = 8 << 20;  ///< lowered to the most that is safe on the device
};

/// A chunk is the groups of one launch.
struct HeapPlan : WorkloadPlan {
    std::vector<std::uint64_t> arenas;  ///< the bytes of each, largest first
    std::uint64_t heap_bytes = 0;
};

struct HeapReport {
    std::uint64_t items = 0;     ///< does not depend on the heap's size
    std::uint64_t checksum = 0;  ///< nor does this
    std::uint64_t null_returns = 0;
    std::uint64_t drains = 0;
    std::uint64_t heap_bytes = 0;
    std::uint64_t buffers = 0;
};

/// Throws MemoryError if one of the lists would not fit an empty heap.
HeapPlan plan_heap(const Context& context, const HeapJob& job);

/// Throws WrongResult if a list is wrong, repeated or missing.
HeapReport exercise_heap(Context& context, const HeapJob& job);

}  // namespace mcxcl
