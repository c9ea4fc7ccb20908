// Working through a large array on all cores, with one piece per core in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "byte_stream.hpp"
#include "sizes.hpp"

namespace mcxcl {

/// Fixed, so that a stream is the same on any number of cores; small, so that a piece stays in a core's cache.
inline constexpr std::size_t piece_bytes = 256 * kibibyte;

struct Piece {
    std::vector<std::byte> raw;
    bool known_zero = false;
    std::vector<std::byte> encoded;
    std::uint32_t checksum = 0;
};

/// Calls `encode`, if given, on several pieces at once, and `consume` on each in order.
/// The pieces known to be zero share one encoding. Rethrows the exception of either.
void for_each_piece(const ByteSource& source, const std::function<void(Piece&)>& encode,
                    const std::function<void(const Piece&)>& consume);

}  // namespace mcxcl
