// Memory that is handed out in order and freed all at once. Asking the allocator for each page of a field would make
// the threads of a merge wait for one another.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>

#include "sizes.hpp"

namespace mcxcl {

class Slabs {
public:
    /// Not while threads are taking.
    [[nodiscard]] std::uint64_t bytes() const { return opened_ * slab_bytes; }

    /// Threads may take at once. Throws MemoryError when the host has no room.
    void* take(std::size_t bytes);

    /// Writes to the pages of the first so many bytes, until something is taken.
    void touch(std::uint64_t bytes);

private:
    static constexpr std::size_t slab_bytes = 32 * mebibyte;

    struct alignas(4096) Memory {
        std::array<std::byte, slab_bytes> bytes;
    };

    struct Slab {
        std::unique_ptr<Memory> memory;
        std::atomic<std::size_t> used = 0;
    };

    Slab& slab(std::size_t number);

    std::mutex mutex_;
    std::deque<Slab> slabs_;
    std::size_t opened_ = 0;
    std::uint64_t touched_ = 0;
    std::atomic<Slab*> current_ = nullptr;
};

}  // namespace mcxcl
