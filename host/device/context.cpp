#include "context.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "bundled_folder.hpp"
#include "handles.hpp"
#include "host_memory.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

/// Keeps the four leading bits, so that plans do not change with every page that the system frees.
std::uint64_t round_down_coarsely(std::uint64_t bytes) {
    const auto step = std::max<std::uint64_t>(std::bit_floor(bytes) / 8, 1);
    return bytes / step * step;
}

MemoryLimits lowest_limits(const Device& device, const MemoryLimits& chosen) {
    // A graphics card's total includes what the driver and the display hold.
    const auto reserved = device.shares_host_memory ? 0 : device.memory.total_bytes / 16;
    const auto total = std::min(device.memory.total_bytes - reserved, chosen.total_bytes);
    // NVIDIA's driver hangs or faults when it fills words past the 2^31st of a buffer, whatever size it advertises.
    constexpr std::uint64_t safe_buffer_bytes = 8 * gibibyte;
    return {std::min({device.memory.buffer_bytes, safe_buffer_bytes, chosen.buffer_bytes, total}), total};
}

MemoryLimits within_host_memory(const Device& device, MemoryLimits limits, std::uint64_t used_bytes) {
    if (device.shares_host_memory) {
        // The other half is for the host's own copy of what the device computes.
        const auto share = round_down_coarsely(available_host_memory() / 2 + used_bytes / 2);
        limits.total_bytes = std::min(limits.total_bytes, share);
    }
    limits.buffer_bytes = std::min(limits.buffer_bytes, limits.total_bytes);
    return limits;
}

}  // namespace

std::filesystem::path find_kernel_directory(const std::optional<std::filesystem::path>& chosen) {
    const char* const variable = std::getenv("MCX_CL_KERNEL_DIR");
    if (!chosen && (variable == nullptr || *variable == '\0')) {
        if (auto bundled = bundled_folder("cl")) {
            return *bundled;
        }
        throw FileError(
            "the kernels are not beside the program. Name the checkout's cl folder with --kernel-dir "
            "or MCX_CL_KERNEL_DIR");
    }
    const auto folder = chosen ? *chosen : std::filesystem::path(variable);
    if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored)) {
        throw FileError("{}: '{}' is not a folder; it must hold the kernels, as the checkout's cl folder does",
                        chosen ? "--kernel-dir" : "MCX_CL_KERNEL_DIR", folder.string());
    }
    return std::filesystem::absolute(folder);
}

MemoryLimits usable_limits(const Device& device, const MemoryLimits& chosen) {
    return within_host_memory(device, lowest_limits(device, chosen), 0);
}

cl::CommandQueue Context::Handles::open_queue() const {
    cl_int status = CL_SUCCESS;
    cl::CommandQueue opened(context, driver_device, 0, &status);
    check(status, "open a command queue");
    return opened;
}

Context::Context(const DeviceOptions& options) : handles_(std::make_unique<Handles>()) {
    auto& self = *handles_;
    self.options = options;
    self.kernel_directory = find_kernel_directory(options.kernel_directory);
    self.device = describe_device(options.number);
    self.budget = lowest_limits(self.device, options.memory);
    self.driver_device = driver_device(options.number);

    cl_int status = CL_SUCCESS;
    self.context = cl::Context(self.driver_device, nullptr, nullptr, nullptr, &status);
    check(status, fmt::format("open device {}, {}", self.device.number, self.device.name));
    self.queue = self.open_queue();
}

Context::~Context() {
    handles_->queue.finish();
}

const Device& Context::device() const {
    return handles_->device;
}

const DeviceOptions& Context::options() const {
    return handles_->options;
}

const std::filesystem::path& Context::kernel_directory() const {
    return handles_->kernel_directory;
}

MemoryLimits Context::limits() const {
    return within_host_memory(handles_->device, handles_->budget, handles_->used_bytes);
}

void Context::retry_smaller(const std::function<void()>& job) {
    auto& self = *handles_;
    std::optional<std::string> refusal;
    while (true) {
        const auto held = self.peak_bytes = self.used_bytes;
        try {
            job();
            return;
        } catch (const AllocationRefused& error) {
            if (self.peak_bytes == held) {
                throw;  // the job held no buffer, so a smaller plan would change nothing
            }
            refusal = error.what();
            self.budget.total_bytes = held + (self.peak_bytes - held) / 4 * 3;
        } catch (const MemoryError& error) {
            if (!refusal) {
                throw;
            }
            throw MemoryError("{}. The limits were lowered after a refusal: {}", error.what(), *refusal);
        }
    }
}

void Context::finish() {
    check(handles_->queue.finish(), "finish the device's work");
}

}  // namespace mcxcl
