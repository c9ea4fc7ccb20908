// The OpenCL devices of this machine and their limits.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "error.hpp"

namespace mcxcl {

/// A failure of OpenCL: no device, a kernel that does not compile, a call that the driver refused.
class DeviceError : public Error {
public:
    using Error::Error;
};

/// The driver refused memory that its limits promised. A smaller plan may still run.
class AllocationRefused : public DeviceError {
public:
    using DeviceError::DeviceError;
};

struct MemoryLimits {
    std::uint64_t buffer_bytes = UINT64_MAX;  ///< the largest buffer
    std::uint64_t total_bytes = UINT64_MAX;   ///< all buffers together
};

struct Device {
    std::size_t number = 0;  ///< from 1, as -G counts
    std::string name;
    std::string vendor;
    std::string driver_version;
    bool is_cpu = false;
    bool shares_host_memory = false;
    std::uint32_t compute_units = 1;
    std::uint32_t float_vector_width = 1;  ///< CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT
    std::uint64_t max_work_group_size = 1;
    MemoryLimits memory;
    std::uint64_t cache_bytes = 0;
    std::uint64_t local_memory_bytes = 0;
    std::uint64_t constant_buffer_bytes = 0;
    std::string extensions;

    [[nodiscard]] bool has_extension(std::string_view extension) const;
};

struct DeviceProperty {
    std::string_view name;  ///< OpenCL's own
    std::variant<std::uint64_t, std::string> value;
};

/// Every device of every platform, GPUs first. Throws DeviceError, saying what to install, if there is none.
std::vector<Device> list_devices();

/// These throw InputError if no device has this number.
Device describe_device(std::size_t number);
std::vector<DeviceProperty> device_properties(std::size_t number);

/// The work-items that it takes to keep the whole device busy.
std::uint64_t threads_to_fill(const Device& device);

}  // namespace mcxcl
