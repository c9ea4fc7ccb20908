// Host memory for transfers to and from a device that has memory of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "driver.hpp"
#include "zero_pages.hpp"

namespace mcxcl {

/// Pinned if the size is moderate and the driver agrees, since the device then copies at the full speed of the bus.
class StagingArea {
public:
    StagingArea(const cl::Context& context, cl::CommandQueue queue, std::uint64_t bytes);
    StagingArea(const StagingArea&) = delete;
    StagingArea& operator=(const StagingArea&) = delete;
    ~StagingArea();

    [[nodiscard]] std::byte* data() const { return pinned_data_ != nullptr ? pinned_data_ : pageable_.get(); }
    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

private:
    std::uint64_t bytes_;
    cl::CommandQueue queue_;
    cl::Buffer pinned_;
    std::byte* pinned_data_ = nullptr;
    ZeroPages pageable_;
};

/// Pinning takes far longer than a transfer, so areas are kept for the next one.
class StagingPool {
public:
    /// An area of at least `bytes`, which is free again once the pointer is dropped.
    std::shared_ptr<StagingArea> borrow(const cl::Context& context, const cl::CommandQueue& queue, std::uint64_t bytes);

private:
    std::vector<std::shared_ptr<StagingArea>> areas_;
};

}  // namespace mcxcl
