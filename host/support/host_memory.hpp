// Asking before allocating: a system that overcommits grants any request and kills the process later.
#pragma once

#include <cstdint>
#include <string_view>

namespace mcxcl {

/// The bytes this process can still fill: the least that free memory, its control group and its own limits allow.
std::uint64_t available_host_memory();

/// Throws MemoryError, naming `purpose` and the bytes needed and available, unless `bytes` more would fit.
void require_host_memory(std::uint64_t bytes, std::string_view purpose);

}  // namespace mcxcl
