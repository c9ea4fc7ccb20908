// Page-aligned zeros from the system, which take no memory until they are written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace mcxcl {

struct PageRelease {
    std::size_t bytes = 0;
    void operator()(std::byte* pages) const;
};

using ZeroPages = std::unique_ptr<std::byte, PageRelease>;

/// Throws AllocationRefused if the system has no such range of addresses to give.
ZeroPages reserve_zero_pages(std::uint64_t bytes);

}  // namespace mcxcl
