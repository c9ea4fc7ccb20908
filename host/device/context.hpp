// One device, opened for work.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "device.hpp"

namespace mcxcl {

/// What every workload lets the user choose.
struct DeviceOptions {
    std::size_t number = 1;
    std::optional<std::uint64_t> threads;
    MemoryLimits memory;  ///< can only lower the device's own limits
    std::optional<std::filesystem::path> kernel_directory;
};

/// The folder of the kernels: the one chosen, else MCX_CL_KERNEL_DIR, else the one that came with the executable.
std::filesystem::path find_kernel_directory(const std::optional<std::filesystem::path>& chosen);

/// What Context::limits() would start from, without opening the device.
MemoryLimits usable_limits(const Device& device, const MemoryLimits& chosen = {});

/// A device with an in-order queue and a memory budget. It must outlive its buffers and kernels.
class Context {
public:
    explicit Context(const DeviceOptions& options = {});
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    [[nodiscard]] const Device& device() const;
    [[nodiscard]] const DeviceOptions& options() const;
    [[nodiscard]] const std::filesystem::path& kernel_directory() const;
    /// What a plan may use: the device's limits, lowered by the options and by any refusal so far.
    /// On a device that shares host memory it is at most half of what the host has left, so ask once for each plan.
    [[nodiscard]] MemoryLimits limits() const;

    /// Runs `job`, which plans from limits(). Each time it throws AllocationRefused, lowers them and runs it again.
    void retry_smaller(const std::function<void()>& job);

    /// Waits for everything in the queue.
    void finish();

    struct Handles;
    [[nodiscard]] Handles& handles() const { return *handles_; }

private:
    std::unique_ptr<Handles> handles_;
};

}  // namespace mcxcl
