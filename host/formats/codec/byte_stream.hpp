// Arrays that are made and consumed piece by piece, so that none has to fit in memory whole.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <ostream>
#include <span>

namespace mcxcl {

static_assert(std::endian::native == std::endian::little, "files hold numbers as the host's memory does");

using Bytes = std::span<const std::byte>;
using ByteSink = std::function<void(Bytes)>;

/// Threads may read at once. Pieces start and end at multiples of 16 bytes, or at the array's end.
struct ByteSource {
    std::uint64_t size = 0;
    std::function<void(std::uint64_t offset, std::span<std::byte> piece)> read;
    /// Optional: true if the range is known to hold only zeros, which then is never read.
    std::function<bool(std::uint64_t offset, std::uint64_t count)> is_zero;
};

/// A view of `bytes`, which must outlive it.
ByteSource source_of(Bytes bytes);

/// An array of `count` values, of which fill(first, values) makes any run.
template <typename Value, typename Fill>
ByteSource generated_source(std::uint64_t count, Fill fill) {
    return {count * sizeof(Value), [fill](std::uint64_t offset, std::span<std::byte> piece) {
                fill(offset / sizeof(Value),
                     std::span(reinterpret_cast<Value*>(piece.data()), piece.size() / sizeof(Value)));
            }};
}

template <typename Value>
Bytes bytes_of(const Value& value) {
    return std::as_bytes(std::span(&value, 1));
}

inline void write_bytes(std::ostream& stream, Bytes bytes) {
    stream.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
}

/// Writes the bytes as they are. Known zeros become a hole, which takes no time and, on most disks, no room.
void write_source(std::ostream& stream, const ByteSource& source);

}  // namespace mcxcl
