// OpenCL's error codes, as advice.
#include <algorithm>
#include <array>

#include "driver.hpp"

namespace mcxcl {

namespace {

struct Explanation {
    cl_int status;
    std::string_view name;
    std::string_view advice;
};

constexpr std::string_view memory_advice = "Close other programs that use the device, or lower --max-memory";
constexpr std::string_view fault_advice =
    "The device ran out of memory, a kernel faulted, or a watchdog stopped it. Lower --max-memory or --threads; "
    "if you edited a kernel, run it under oclgrind to find a stray access";
constexpr std::string_view busy_advice =
    "Another program may hold the device exclusively. End it, or choose another device with -G";
constexpr std::string_view argument_advice =
    "The kernel's parameters are not those this program passes. Check --kernel-dir and MCX_CL_KERNEL_DIR";
constexpr std::string_view size_advice = "The device does not take this many work-items. Lower --threads";
constexpr std::string_view general_advice =
    "Update the OpenCL driver, or choose another device with -G ('mcx-cl selftest' tries them all)";

// NVIDIA's driver reports a kernel's stray access with this code of its own.
constexpr cl_int nvidia_illegal_access = -9999;

#define EXPLAIN(status, advice) \
    Explanation {               \
        status, #status, advice \
    }
constexpr std::array explanations{
    EXPLAIN(CL_DEVICE_NOT_AVAILABLE, busy_advice),
    EXPLAIN(CL_INVALID_DEVICE, busy_advice),
    EXPLAIN(CL_COMPILER_NOT_AVAILABLE, "This driver cannot compile kernels. Install its compiler package"),
    EXPLAIN(CL_MEM_OBJECT_ALLOCATION_FAILURE, memory_advice),
    EXPLAIN(CL_INVALID_BUFFER_SIZE, "Lower --max-alloc"),
    EXPLAIN(CL_MAP_FAILURE, memory_advice),
    EXPLAIN(CL_OUT_OF_HOST_MEMORY, "The host is short of memory. Close other programs, or lower --max-memory"),
    EXPLAIN(CL_OUT_OF_RESOURCES, fault_advice),
    EXPLAIN(CL_INVALID_COMMAND_QUEUE, fault_advice),
    EXPLAIN(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, fault_advice),
    Explanation{nvidia_illegal_access, "illegal memory access", fault_advice},
    EXPLAIN(CL_INVALID_KERNEL_NAME, "The files define no such kernel. Check --kernel-dir and MCX_CL_KERNEL_DIR"),
    EXPLAIN(CL_INVALID_ARG_INDEX, argument_advice),
    EXPLAIN(CL_INVALID_ARG_SIZE, argument_advice),
    EXPLAIN(CL_INVALID_ARG_VALUE, argument_advice),
    EXPLAIN(CL_INVALID_MEM_OBJECT, argument_advice),
    EXPLAIN(CL_INVALID_KERNEL_ARGS, argument_advice),
    EXPLAIN(CL_INVALID_WORK_GROUP_SIZE, size_advice),
    EXPLAIN(CL_INVALID_WORK_ITEM_SIZE, size_advice),
    EXPLAIN(CL_INVALID_GLOBAL_WORK_SIZE, size_advice),
};
#undef EXPLAIN

}  // namespace

void check(cl_int status, std::string_view action) {
    if (status == CL_SUCCESS) {
        return;
    }
    const auto* const known = std::find_if(explanations.data(), explanations.data() + explanations.size(),
                                           [&](const auto& entry) { return entry.status == status; });
    const auto message =
        known == explanations.data() + explanations.size()
            ? fmt::format("OpenCL could not {} (error {}). {}", action, status, general_advice)
            : fmt::format("OpenCL could not {} (error {}, {}). {}", action, status, known->name, known->advice);
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY) {
        throw AllocationRefused("{}", message);
    }
    throw DeviceError("{}", message);
}

}  // namespace mcxcl
