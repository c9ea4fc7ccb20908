#include "host_memory.hpp"

#if defined(_WIN32)
#define NOMINMAX
#include <windows.h>
#elif defined(__APPLE__)
#include <mach/mach.h>
#else
#include <sys/resource.h>
#endif

#include <algorithm>

#include "control_group.hpp"
#include "error.hpp"
#include "sizes.hpp"

namespace mcxcl {

#if defined(_WIN32)

std::uint64_t available_host_memory() {
    MEMORYSTATUSEX status{.dwLength = sizeof(MEMORYSTATUSEX)};
    if (GlobalMemoryStatusEx(&status) == 0) {
        return UINT64_MAX;
    }
    return std::min({status.ullAvailPhys, status.ullAvailPageFile, status.ullAvailVirtual});
}

#elif defined(__APPLE__)

std::uint64_t available_host_memory() {
    static const auto host = mach_host_self();
    vm_statistics64_data_t pages{};
    mach_msg_type_number_t count = HOST_VM_INFO64_COUNT;
    if (host_statistics64(host, HOST_VM_INFO64, reinterpret_cast<host_info64_t>(&pages), &count) != KERN_SUCCESS) {
        return UINT64_MAX;
    }
    return (std::uint64_t{pages.free_count} + pages.inactive_count + pages.purgeable_count) * vm_kernel_page_size;
}

#else

namespace {

/// What `ulimit` leaves of a resource, whose use is the line `key` of the process's status.
std::uint64_t left_under_limit(int resource, std::string_view key) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return UINT64_MAX;
    }
    const std::uint64_t allowed = limit.rlim_cur;
    return allowed - std::min(allowed, read_statistic("/proc/self/status", key).value_or(0) * kibibyte);
}

}  // namespace

std::uint64_t available_host_memory() {
    static const auto groups = limiting_control_groups();
    const auto free_kibibytes = read_statistic("/proc/meminfo", "MemAvailable:");
    auto available = std::min({free_kibibytes ? *free_kibibytes * kibibyte : UINT64_MAX,
                               left_under_limit(RLIMIT_AS, "VmSize:"), left_under_limit(RLIMIT_DATA, "VmData:")});
    for (const auto& group : groups) {
        available = std::min(available, group.available_bytes());
    }
    return available;
}

#endif

void require_host_memory(std::uint64_t bytes, std::string_view purpose) {
    const auto available = available_host_memory();
    if (bytes > available) {
        throw MemoryError("not enough host memory for {}: {} bytes ({}) are needed and {} bytes ({}) are available",
                          purpose, bytes, readable_bytes(bytes), available, readable_bytes(available));
    }
}

}  // namespace mcxcl
