#include "device_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cxxopts.hpp>

#include "command.hpp"
#include "flag_values.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

constexpr std::uint64_t most_threads = std::uint64_t{1} << 30;

std::size_t read_device_number(std::string_view flag, std::string_view text) {
    const auto numbers = read_device_numbers(flag, text);
    if (numbers.size() != 1) {
        throw InputError(
            "{}: '{}' selects {} devices, but this command uses exactly one. "
            "Give its number, or a mask with a single 1",
            flag, text, numbers.size());
    }
    return numbers.front();
}

std::string bytes_in_both_forms(std::uint64_t bytes) {
    return fmt::format("{} ({})", bytes, readable_bytes(bytes));
}

}  // namespace

std::vector<std::size_t> read_device_numbers(std::string_view flag, std::string_view text) {
    std::vector<std::size_t> numbers;
    if (lower_case(std::string(text)) == "all") {
        for (const auto& device : list_devices()) {
            numbers.push_back(device.number);
        }
        return numbers;
    }
    // MCX reads a word of zeros and ones as a mask that starts at device 1, and any other as a number.
    if (text.empty() || text.find_first_not_of("01") != std::string_view::npos) {
        return {parse_count(flag, text, 1, UINT16_MAX)};
    }
    for (auto at = text.find('1'); at != std::string_view::npos; at = text.find('1', at + 1)) {
        numbers.push_back(at + 1);
    }
    if (numbers.empty()) {
        throw InputError("{}: the mask '{}' selects 0 devices, but needs at least one 1", flag, text);
    }
    return numbers;
}

void add_device_choice_flags(cxxopts::Options& options) {
    auto add = options.add_options("Device");
    add("G,gpu", "The device: its number, or a mask such as 010; a simulation also takes 1101 or all (default: 1)",
        text_value(), "N");
    add("devicelist", "The same as -G", text_value(), "MASK");
    add("t,thread,threads", "Work-items to launch (default: what fills the device)", text_value(), "N");
    add("max-alloc", "Lower the limit of one buffer, as in 256MiB", text_value(), "SIZE");
    add("max-memory", "Lower the limit of all buffers together, as in 2GiB", text_value(), "SIZE");
    add("kernel-dir", "Read the kernels from this folder", text_value(), "FOLDER");
}

void add_device_flags(cxxopts::Options& options) {
    add_device_choice_flags(options);
    options.add_options("Device")("plan", "Print the chunks and the host and device bytes, and exit");
}

void read_device_flag(DeviceOptions& options, std::string_view flag, std::string_view shown, const std::string& text) {
    if (flag == "gpu" || flag == "devicelist") {
        options.number = read_device_number(shown, text);
    } else if (flag == "threads" || flag == "thread") {
        options.threads = parse_count(shown, text, 1, most_threads);
    } else if (flag == "max-alloc") {
        options.memory.buffer_bytes = parse_size(shown, text);
    } else if (flag == "max-memory") {
        options.memory.total_bytes = parse_size(shown, text);
    } else if (flag == "kernel-dir") {
        options.kernel_directory = text;
    }
}

DeviceOptions read_device_flags(const cxxopts::ParseResult& flags, std::vector<std::size_t>* several) {
    DeviceOptions options;
    // In the order typed, since the last of -G and --devicelist wins.
    for (const auto& flag : flags.arguments()) {
        const auto& name = flag.key();
        const auto shown = name == "gpu" ? "-G" : name == "thread" ? "--threads" : "--" + name;
        if (several != nullptr && (name == "gpu" || name == "devicelist")) {
            *several = read_device_numbers(shown, flag.value());
        } else {
            read_device_flag(options, name, shown, flag.value());
        }
    }
    return options;
}

bool wants_plan(const cxxopts::ParseResult& flags) {
    return flags["plan"].as<bool>();
}

void print_plan(const Context& context, const ChunkPlan& plan, std::uint64_t host_bytes) {
    const auto limits = context.limits();
    fmt::print("device:         {}, {}\n", context.device().number, context.device().name);
    fmt::print("chunks:         {}\n", plan.chunks);
    fmt::print("chunk shape:    {}\n", fmt::join(plan.shape, "x"));
    fmt::print("device bytes:   {} of {} allowed\n", bytes_in_both_forms(plan.device_bytes),
               readable_bytes(limits.total_bytes));
    fmt::print("largest buffer: {} of {} allowed\n", bytes_in_both_forms(plan.largest_buffer_bytes),
               readable_bytes(limits.buffer_bytes));
    fmt::print("host bytes:     {}\n", bytes_in_both_forms(host_bytes));
}

void hint_at_few_threads(const Context& context, std::uint64_t filling_threads) {
    const auto threads = context.options().threads;
    if (threads && *threads <= filling_threads / 4) {
        fmt::print(stderr, "hint: --threads {} leaves most of this device idle; it takes {} to fill it\n", *threads,
                   filling_threads);
    }
}

}  // namespace mcxcl
