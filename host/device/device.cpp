#include "device.hpp"

#include <algorithm>

#include "driver.hpp"

namespace mcxcl {

namespace {

template <cl_device_info Name>
auto query(const cl::Device& device) {
    cl_int status = CL_SUCCESS;
    auto value = device.getInfo<Name>(&status);
    check(status, "ask a device for its properties");
    return value;
}

// A simulator such as Oclgrind claims every type, and behaves more like a GPU.
bool is_processor(const cl::Device& device) {
    return (query<CL_DEVICE_TYPE>(device) & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == CL_DEVICE_TYPE_CPU;
}

bool shares_host_memory(const cl::Device& device) {
    cl_bool unified = CL_FALSE;  // deprecated by OpenCL 2.0, so a driver may leave it unanswered
    device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &unified);
    return unified == CL_TRUE || is_processor(device);
}

/// Graphics cards come before integrated graphics, and those before processors.
int slowness(const cl::Device& device) {
    return (is_processor(device) ? 1 : 0) + (shares_host_memory(device) ? 1 : 0);
}

std::vector<cl::Device> find_devices() {
    // A platform that fails, such as a GPU driver without its card, must not hide the others.
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    std::vector<cl::Device> devices;
    for (const auto& platform : platforms) {
        std::vector<cl::Device> own;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &own);
        devices.insert(devices.end(), own.begin(), own.end());
    }
    if (devices.empty()) {
        throw DeviceError(
            "no OpenCL device was found. Install your GPU's OpenCL driver, or PoCL to run on the processor "
            "(on Debian and Ubuntu: apt install pocl-opencl-icd)");
    }
    std::stable_sort(devices.begin(), devices.end(),
                     [](const auto& left, const auto& right) { return slowness(left) < slowness(right); });
    return devices;
}

}  // namespace

const std::vector<cl::Device>& driver_devices() {
    // Never destroyed: at exit, the driver may be unloaded before a static's destructor would call it.
    static const auto* const devices = new std::vector<cl::Device>(find_devices());
    return *devices;
}

const cl::Device& driver_device(std::size_t number) {
    const auto& devices = driver_devices();
    if (number < 1 || number > devices.size()) {
        throw InputError("-G: there is no device {}; this machine has {}, numbered from 1 (see 'mcx-cl devices')",
                         number, devices.size());
    }
    return devices[number - 1];
}

Device describe_device(std::size_t number) {
    const auto& device = driver_device(number);
    const std::uint64_t addressable = query<CL_DEVICE_ADDRESS_BITS>(device) < 64 ? UINT32_MAX : SIZE_MAX;
    return {
        .number = number,
        .name = query<CL_DEVICE_NAME>(device),
        .vendor = query<CL_DEVICE_VENDOR>(device),
        .driver_version = query<CL_DRIVER_VERSION>(device),
        .is_cpu = is_processor(device),
        .shares_host_memory = shares_host_memory(device),
        .compute_units = query<CL_DEVICE_MAX_COMPUTE_UNITS>(device),
        .float_vector_width = query<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(device),
        .max_work_group_size = query<CL_DEVICE_MAX_WORK_GROUP_SIZE>(device),
        .memory = {std::min<std::uint64_t>(query<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(device), addressable),
                   std::min<std::uint64_t>(query<CL_DEVICE_GLOBAL_MEM_SIZE>(device), addressable)},
        .cache_bytes = query<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>(device),
        .local_memory_bytes = query<CL_DEVICE_LOCAL_MEM_SIZE>(device),
        .constant_buffer_bytes = query<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>(device),
        .extensions = query<CL_DEVICE_EXTENSIONS>(device),
    };
}

bool Device::has_extension(std::string_view extension) const {
    return fmt::format(" {} ", extensions).find(fmt::format(" {} ", extension)) != std::string::npos;
}

std::vector<Device> list_devices() {
    std::vector<Device> devices;
    while (devices.size() < driver_devices().size()) {
        devices.push_back(describe_device(devices.size() + 1));
    }
    return devices;
}

std::vector<DeviceProperty> device_properties(std::size_t number) {
    const auto& device = driver_device(number);
    // clang-format off
#define TEXT_PROPERTY(name) DeviceProperty{#name, query<name>(device)}
#define NUMBER_PROPERTY(name) DeviceProperty{#name, std::uint64_t{query<name>(device)}}
    // clang-format on
    return {
        TEXT_PROPERTY(CL_DEVICE_NAME),
        TEXT_PROPERTY(CL_DEVICE_VENDOR),
        TEXT_PROPERTY(CL_DEVICE_VERSION),
        TEXT_PROPERTY(CL_DEVICE_OPENCL_C_VERSION),
        TEXT_PROPERTY(CL_DRIVER_VERSION),
        NUMBER_PROPERTY(CL_DEVICE_TYPE),
        NUMBER_PROPERTY(CL_DEVICE_MAX_COMPUTE_UNITS),
        NUMBER_PROPERTY(CL_DEVICE_MAX_CLOCK_FREQUENCY),
        NUMBER_PROPERTY(CL_DEVICE_MAX_WORK_GROUP_SIZE),
        NUMBER_PROPERTY(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT),
        NUMBER_PROPERTY(CL_DEVICE_ADDRESS_BITS),
        NUMBER_PROPERTY(CL_DEVICE_GLOBAL_MEM_SIZE),
        NUMBER_PROPERTY(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        NUMBER_PROPERTY(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
        NUMBER_PROPERTY(CL_DEVICE_LOCAL_MEM_SIZE),
        NUMBER_PROPERTY(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
        NUMBER_PROPERTY(CL_DEVICE_MAX_CONSTANT_ARGS),
        NUMBER_PROPERTY(CL_DEVICE_MAX_PARAMETER_SIZE),
        TEXT_PROPERTY(CL_DEVICE_EXTENSIONS),
    };
#undef TEXT_PROPERTY
#undef NUMBER_PROPERTY
}

std::uint64_t threads_to_fill(const Device& device) {
    // A GPU hides the delay of memory behind many work-items; a core runs one at a time.
    constexpr std::uint64_t per_gpu_unit = 1024;
    return device.compute_units * (device.is_cpu ? 1 : per_gpu_unit);
}

}  // namespace mcxcl
