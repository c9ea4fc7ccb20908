#include "zero_pages.hpp"

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <sys/mman.h>
#endif

#include "device.hpp"
#include "sizes.hpp"

namespace mcxcl {

ZeroPages reserve_zero_pages(std::uint64_t bytes) {
#ifdef _WIN32
    void* pages = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    const bool refused = pages == nullptr;
#else
    void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    const bool refused = pages == MAP_FAILED;
#endif
    if (refused) {
        throw AllocationRefused("the system refused {} of host memory", readable_bytes(bytes));
    }
    return {static_cast<std::byte*>(pages), PageRelease{bytes}};
}

void PageRelease::operator()(std::byte* pages) const {
#ifdef _WIN32
    VirtualFree(pages, 0, MEM_RELEASE);
#else
    munmap(pages, bytes);
#endif
}

}  // namespace mcxcl
