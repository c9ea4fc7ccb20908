#include <cxxopts.hpp>
#include <nlohmann/json.hpp>

#include "command.hpp"
#include "commands.hpp"
#include "simulation.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

void print_device(const Device& device) {
    const auto line = [](std::string_view name, const auto& value) { fmt::print("  {:<26}{}\n", name, value); };
    const auto size = [&](std::string_view name, std::uint64_t bytes) {
        line(name, fmt::format("{} ({} bytes)", readable_bytes(bytes), bytes));
    };
    const auto feature = [&](std::string_view name, std::string_view extension) {
        line(name, device.has_extension(extension) ? "yes" : "no (not needed)");
    };
    const auto usable = usable_limits(device);
    fmt::print("Device {}: {}\n", device.number, device.name);
    line("Kind:", device.is_cpu ? "CPU" : device.shares_host_memory ? "GPU that shares host memory" : "GPU");
    line("Vendor and driver:", fmt::format("{}, {}", device.vendor, device.driver_version));
    line("Compute units:", device.compute_units);
    line("Largest work-group:", device.max_work_group_size);
    feature("Doubles:", "cl_khr_fp64");
    feature("64-bit atomics:", "cl_khr_int64_base_atomics");
    size("Global memory:", device.memory.total_bytes);
    size("Largest buffer:", device.memory.buffer_bytes);
    size("Local memory:", device.local_memory_bytes);
    size("Constant buffer:", device.constant_buffer_bytes);
    size("Memory a job may use:", usable.total_bytes);
    size("Largest unchunked array:", usable.buffer_bytes);
    line("Largest unchunked --dim:", largest_unchunked_cube(device, usable));
}

void add_devices_flags(cxxopts::Options& options) {
    options.add_options()("json", "Print a JSON list, keyed by OpenCL's own names");
}

int run_devices(const cxxopts::ParseResult& flags) {
    if (flags["json"].as<bool>()) {
        fmt::print("{}\n", devices_as_json());
    } else {
        print_devices();
    }
    return 0;
}

}  // namespace

std::string devices_as_json() {
    auto list = nlohmann::ordered_json::array();
    for (const auto& device : list_devices()) {
        nlohmann::ordered_json entry{{"format_version", 1}, {"number", device.number}};
        for (const auto& property : device_properties(device.number)) {
            std::visit([&](const auto& value) { entry[std::string(property.name)] = value; }, property.value);
        }
        const auto usable = usable_limits(device);
        entry["usable_bytes"] = usable.total_bytes;
        entry["largest_unchunked_array_bytes"] = usable.buffer_bytes;
        entry["largest_unchunked_dim"] = largest_unchunked_cube(device, usable);
        list.push_back(entry);
    }
    return list.dump(2, ' ', false, nlohmann::json::error_handler_t::replace);
}

void print_devices() {
    for (const auto& device : list_devices()) {
        print_device(device);
    }
}

const Command devices_command{"devices", "List the OpenCL devices and their limits", add_devices_flags, run_devices};

}  // namespace mcxcl
