#include "host_memory.hpp"

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>

#include <memory>
#endif

namespace mcxcl {

#ifdef __linux__

namespace {

void advise(std::span<std::byte> memory, int advice) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    void* start = memory.data();
    std::size_t size = memory.size();
    if (std::align(page, page, start, size) != nullptr) {
        madvise(start, size - size % page, advice);
    }
}

}  // namespace

void prefer_huge_pages(std::span<std::byte> memory) {
    advise(memory, MADV_HUGEPAGE);
}

void release_zeros(std::span<std::byte> memory) {
    advise(memory, MADV_DONTNEED);
}

#else

void prefer_huge_pages(std::span<std::byte>) {}
void release_zeros(std::span<std::byte>) {}

#endif

}  // namespace mcxcl
