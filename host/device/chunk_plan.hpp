// The one planner: how large a piece of an array the device can take at a time.
#pragma once

#include <cstdint>
#include <vector>

#include "device.hpp"

namespace mcxcl {

struct Axis {
    std::uint64_t length = 1;
    std::uint64_t padding = 0;   ///< cells that a chunk needs along this axis beyond its own
    std::uint64_t multiple = 1;  ///< that they and its own are rounded up to
};

/// A buffer whose size follows the chunk's.
struct ChunkBuffer {
    std::uint64_t cell_bytes = 1;
    std::size_t axes = 1;  ///< it has a cell for each index of this many leading axes, padding included
    std::uint64_t most_cells = UINT64_MAX;  ///< what its kernel can index
};

struct ChunkJob {
    std::vector<Axis> axes;
    std::vector<ChunkBuffer> buffers;
    std::vector<std::uint64_t> fixed_buffers;  ///< the bytes of each buffer that does not depend on the chunk
};

struct ChunkPlan {
    std::vector<std::uint64_t> shape;  ///< of one chunk, without padding
    std::uint64_t chunks = 1;          ///< how many cover the array
    std::uint64_t device_bytes = 0;
    std::uint64_t largest_buffer_bytes = 0;
};

/// The largest chunk that fits, as near to a cube as the axes allow.
/// Throws MemoryError, with the bytes needed and available, if not even one cell fits.
ChunkPlan plan_chunks(const MemoryLimits& limits, const ChunkJob& job);

}  // namespace mcxcl
