// The host's side of cl/arena.cl: memory that kernels allocate from, and that the host drains when it is full.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "buffer.hpp"

namespace mcxcl {

class Arena {
public:
    /// The bytes of the buffer that are not handed out.
    static constexpr std::uint64_t header_bytes = 64;
    /// The kernel counts words in 31 bits.
    static constexpr std::uint64_t most_bytes = std::uint64_t{1} << 33;

    /// `bytes` includes the header. No more than most_bytes are taken.
    Arena(Context& context, std::uint64_t bytes);

    /// What a kernel takes as `__global Arena*`.
    [[nodiscard]] const Buffer& buffer() const { return buffer_; }
    [[nodiscard]] std::uint64_t capacity_words() const;

    /// Lends `use` all allocations, end to end with no gap, and empties the arena. Returns how many were refused.
    std::uint64_t drain(const std::function<void(std::span<const std::uint32_t>)>& use);

private:
    void reset();

    Buffer buffer_;
    std::uint64_t first_look_;  ///< the bytes that a drain fetches before it knows how many are used
};

}  // namespace mcxcl
