#include "host_memory.hpp"

#include <fstream>
#include <limits>
#include <string>

#include "error.hpp"
#include "sizes.hpp"

namespace mcxcl {

std::uint64_t available_host_memory() {
    std::ifstream file("/proc/meminfo");
    std::uint64_t value = 0;
    for (std::string word; file >> word;) {
        if (word == "MemAvailable:" && file >> value) {
            return value * kibibyte;
        }
    }
    return std::numeric_limits<std::uint64_t>::max();
}

void require_host_memory(std::uint64_t bytes, std::string_view purpose) {
    const auto available = available_host_memory();
    if (bytes > available) {
        throw MemoryError("not enough host memory for {}: {} bytes ({}) are needed and {} bytes ({}) are available",
                          purpose, bytes, readable_bytes(bytes), available, readable_bytes(available));
    }
}

}  // namespace mcxcl
