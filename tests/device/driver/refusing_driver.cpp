// For LD_PRELOAD: makes the real driver act as a graphics card that has less memory than it advertises.
// REFUSE_AT is the call that fails (create, fill or launch), once a buffer has more than REFUSE_ABOVE bytes.
// REFUSE_AFTER launches go well first.
// With FAIL_AFTER it is instead the real driver, whose first device to make that many launches dies for good.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string_view>

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace {

std::atomic<std::size_t> launches = 0;
std::atomic<std::size_t> largest_since_refusal = 0;

std::size_t setting(const char* name) {
    const char* const text = std::getenv(name);
    return text == nullptr ? 0 : std::strtoull(text, nullptr, 10);
}

bool refuses(std::string_view call) {
    const char* const failing = std::getenv("REFUSE_AT");
    if (failing == nullptr || call != failing || largest_since_refusal <= setting("REFUSE_ABOVE") ||
        launches < setting("REFUSE_AFTER")) {
        return false;
    }
    std::fprintf(stderr, "driver: refused %zu bytes\n", largest_since_refusal.load());
    largest_since_refusal = 0;
    return true;
}

bool has_died(cl_command_queue queue) {
    static std::mutex mutex;
    static std::map<cl_command_queue, std::size_t> counts;
    static cl_command_queue dead = nullptr;
    const std::scoped_lock lock(mutex);
    if (dead == nullptr && ++counts[queue] == setting("FAIL_AFTER")) {
        dead = queue;
    }
    return queue == dead;
}

}  // namespace

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* size_returned) {
    const cl_int status = REAL(clGetDeviceInfo)(device, name, size, value, size_returned);
    if (setting("FAIL_AFTER") > 0) {
        return status;
    }
    if (value != nullptr && name == CL_DEVICE_TYPE) {
        *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
    } else if (value != nullptr && name == CL_DEVICE_HOST_UNIFIED_MEMORY) {
        *static_cast<cl_bool*>(value) = CL_FALSE;
    }
    return status;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
    if ((flags & CL_MEM_ALLOC_HOST_PTR) == 0 && size > largest_since_refusal) {
        largest_since_refusal = size;
    }
    if (refuses("create")) {
        *status = CL_INVALID_BUFFER_SIZE;
        return nullptr;
    }
    return REAL(clCreateBuffer)(context, flags, size, host, status);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern, size_t pattern_size,
                           size_t offset, size_t size, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    if (refuses("fill")) {
        return CL_OUT_OF_RESOURCES;
    }
    return REAL(clEnqueueFillBuffer)(queue, buffer, pattern, pattern_size, offset, size, waits, wait_list, event);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* offset,
                              const size_t* total, const size_t* group, cl_uint waits, const cl_event* wait_list,
                              cl_event* event) {
    if (has_died(queue)) {
        return CL_DEVICE_NOT_AVAILABLE;
    }
    if (refuses("launch")) {
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    }
    ++launches;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, axes, offset, total, group, waits, wait_list, event);
}
