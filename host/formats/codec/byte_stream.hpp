// Arrays that are made and consumed piece by piece, so that none has to fit in memory whole.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace mcxcl {

static_assert(std::endian::native == std::endian::little, "files hold numbers as the host's memory does");

using Bytes = std::span<const std::byte>;
using ByteSink = std::function<void(Bytes)>;

/// Threads may read at once. Pieces start and end at multiples of 8 bytes, or at the array's end.
struct ByteSource {
    std::uint64_t size = 0;
    std::function<void(std::uint64_t offset, std::span<std::byte> piece)> read;
    /// Optional: true if the range is known to hold only zeros, which then is never read.
    std::function<bool(std::uint64_t offset, std::uint64_t count)> is_zero;
};

/// A view of `bytes`, which must outlive it.
ByteSource source_of(Bytes bytes);

}  // namespace mcxcl
