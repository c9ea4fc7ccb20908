// Asking before allocating: a system that overcommits grants any request and kills the process later.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace mcxcl {

/// The bytes this process can still fill: the least that free memory, its control group and its own limits allow.
std::uint64_t available_host_memory();

/// Throws MemoryError, naming `purpose` and the bytes needed and available, unless `bytes` more would fit.
void require_host_memory(std::uint64_t bytes, std::string_view purpose);

/// Hints about memory, which do nothing where the system has no such notion.
/// Huge pages are much quicker to fill for the first time, and to reach at random.
void prefer_huge_pages(std::span<std::byte> memory);
/// The memory must hold only zeros, which it still does afterwards; the whole pages in it go back to the system.
void release_zeros(std::span<std::byte> memory);

}  // namespace mcxcl
