// The host's side of cl/arena.cl: memory that kernels allocate from, and that the host drains when it is full.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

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
    /// The same for a caller that keeps the words, which then pass through no other memory.
    std::uint64_t drain_into(std::vector<std::uint32_t>& words);

private:
    using Use = std::function<void(std::span<const std::uint32_t>)>;

    /// If there is more than the first look holds, `fetch` gets the bytes in use instead.
    std::uint64_t drain(const Use& use, const std::function<void(std::uint64_t)>& fetch);
    void reset();

    Buffer buffer_;
    std::uint64_t first_look_;  ///< the bytes that a drain fetches before it knows how many are used
};

}  // namespace mcxcl
