// What fill, squares and heap have in common.
#pragma once

#include <cstdint>

#include "chunk_plan.hpp"
#include "program.hpp"

namespace mcxcl {

/// The device's answer is not the one that the host computes.
class WrongResult : public DeviceError {
public:
    using DeviceError::DeviceError;
};

struct WorkloadPlan {
    ChunkPlan chunk;
    std::uint64_t host_bytes = 0;
};

/// Exactly the work-items that the user asked for, in groups of at most `group`; else `groups` groups of that size.
WorkSize choose_work_size(const Context& context, const Kernel& kernel, std::uint64_t groups, std::uint64_t group);

/// A launch for cl/workloads/share.cl.
struct SharedRange {
    WorkSize size;
    std::uint32_t count;
    std::uint32_t slab;
};

/// Divides `count` indices, at most 2^30, so that a work-item of a GPU takes about `per_item` of them.
SharedRange share_range(const Context& context, const Kernel& kernel, std::uint64_t count, std::uint64_t per_item);

}  // namespace mcxcl
