// OpenCL itself. Only this layer sees it.
#pragma once

#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <string_view>
#include <vector>

#include "device.hpp"

namespace mcxcl {

/// Unless `status` is success, throws DeviceError or AllocationRefused. `action` completes "could not ...".
void check(cl_int status, std::string_view action);

/// The devices in the order of their numbers. Throws DeviceError if there is none.
const std::vector<cl::Device>& driver_devices();

/// Throws InputError if no device has this number.
const cl::Device& driver_device(std::size_t number);

}  // namespace mcxcl
