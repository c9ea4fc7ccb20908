#include <fmt/format.h>

#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cxxopts.hpp>
#include <iostream>

#include "command.hpp"
#include "fill.hpp"
#include "flag_values.hpp"
#include "sizes.hpp"
#include "whole_file.hpp"

namespace mcxcl {

namespace {

constexpr double gigabyte = 1e9;

std::vector<std::uint64_t> read_shape(const cxxopts::ParseResult& flags) {
    constexpr std::size_t most_axes = 32;  // NumPy's own limit before version 2
    if (flags.count("count") > 0) {
        return {parse_count("--count", flags["count"].as<std::string>(), 1)};
    }
    const auto text = lower_case(flags["shape"].as<std::string>());
    std::vector<std::uint64_t> shape;
    for (std::size_t start = 0; start <= text.size();) {
        const auto end = std::min(text.find_first_of("x,", start), text.size());
        shape.push_back(parse_count(fmt::format("--shape {}", text), text.substr(start, end - start), 1));
        if (shape.size() > most_axes) {
            throw InputError("--shape: more than the {} axes that are allowed", most_axes);
        }
        start = end + 1;
    }
    return shape;
}

std::uint64_t element_count(const std::vector<std::uint64_t>& shape, const Element& value) {
    std::uint64_t count = 1;
    for (const auto length : shape) {
        if (length > UINT64_MAX / element_bytes(value) / count) {
            throw InputError("the size of {} elements of {} overflows: an array must have under 2^64 bytes",
                             fmt::join(shape, "x"), type_of(value).name);
        }
        count *= length;
    }
    return count;
}

template <typename Value>
Value parse_element(const std::string& text) {
    using Limits = std::numeric_limits<Value>;
    if constexpr (std::is_integral_v<Value>) {
        return static_cast<Value>(parse_integer("--value", text, Limits::min(), Limits::max()));
    } else {
        char* end = nullptr;
        errno = 0;
        const auto value = static_cast<Value>(sizeof(Value) == sizeof(float) ? std::strtof(text.c_str(), &end)
                                                                             : std::strtod(text.c_str(), &end));
        if (text.empty() || *end != '\0' || (errno == ERANGE && (std::isinf(value) || value == 0))) {
            throw InputError("--value: '{}' is not 0, inf, nan or a number of size {} to {}", text,
                             Limits::denorm_min(), Limits::max());
        }
        return value;
    }
}

Element read_element(const cxxopts::ParseResult& flags) {
    const auto& name = flags["type"].as<std::string>();
    const auto& text = flags["value"].as<std::string>();
    for (const auto& type : element_types) {
        if (type.name == lower_case(name)) {
            return std::visit([&](auto one) { return Element(parse_element<decltype(one)>(text)); }, type.one);
        }
    }
    throw InputError("--type: '{}' is not one of u8, i32, i64, f32 and f64", name);
}

void refuse_together(const cxxopts::ParseResult& flags, const std::string& one, const std::string& other) {
    if (flags.count(one) > 0 && flags.count(other) > 0) {
        throw InputError("--{} and --{} cannot be used together; give one of them", one, other);
    }
}

/// Version 1.0 of NumPy's format: a mark, the length of a Python dictionary, and that, padded to 64 bytes.
std::string numpy_header(const std::vector<std::uint64_t>& shape, const Element& value) {
    constexpr std::size_t lead_bytes = 10;
    constexpr std::size_t alignment = 64;
    const auto fields = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},)}}",
                                    type_of(value).numpy_name, fmt::join(shape, ", "));
    const auto length = divide_up(lead_bytes + fields.size() + 1, alignment) * alignment - lead_bytes;
    const std::string version_and_length{1, 0, static_cast<char>(length % 256), static_cast<char>(length / 256)};
    return "\x93NUMPY" + version_and_length + fmt::format("{:<{}}\n", fields, length - 1);
}

FillReport fill_into_stream(Context& context, const FillJob& job, std::ostream& stream) {
    return fill(context, job, [&](std::span<const std::byte> bytes) {
        stream.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
        if (!stream.flush()) {
            throw FileError("--output: cannot write the array");
        }
    });
}

FillReport fill_into_file(Context& context, const FillJob& job, const std::vector<std::uint64_t>& shape,
                          const std::filesystem::path& path) {
    WholeFile file(path);
    if (lower_case(path.extension().string()) == ".npy") {
        file.stream() << numpy_header(shape, job.value);
    }
    const auto report = fill_into_stream(context, job, file.stream());
    file.commit();
    return report;
}

void print_fill_report(std::FILE* console, const FillJob& job, const FillReport& report) {
    const auto bytes = job.count * element_bytes(job.value);
    fmt::print(console, "filled and verified {} elements of {} ({})\n", job.count, type_of(job.value).name,
               readable_bytes(bytes));
    fmt::print(console, "chunks: {}\n", report.chunks);
    fmt::print(console, "speed:  {:.3g} GB/s ({:.3f} s)\n", static_cast<double>(bytes) / gigabyte / report.seconds,
               report.seconds);
}

void print_fill_rates(std::FILE* console, const FillRates& rates) {
    fmt::print(console, "into one buffer of {}: kernel {:.1f} GB/s, clEnqueueFillBuffer {:.1f} GB/s ({:.1f} %)\n",
               readable_bytes(rates.bytes), rates.kernel / gigabyte, rates.driver / gigabyte,
               100 * rates.kernel / rates.driver);
}

void add_fill_flags(cxxopts::Options& options) {
    auto add = options.add_options();
    add("count", "The number of elements", text_value(), "N");
    add("shape", "The length of each axis", text_value("16x64x340x340"), "AxB");
    add("type", "u8, i32, i64, f32 or f64", text_value("f64"), "TYPE");
    add("value", "The value of every element", text_value("1"), "V");
    add("iota", "Make element i equal to i");
    add("o,output", "Save the raw bytes, or NumPy's format if the name ends in .npy", text_value(), "FILE");
    add("compare", "Also time the kernel alone against clEnqueueFillBuffer");
    add_device_flags(options);
}

int run_fill(const cxxopts::ParseResult& flags) {
    refuse_together(flags, "count", "shape");
    refuse_together(flags, "value", "iota");
    const auto shape = read_shape(flags);
    const auto value = read_element(flags);
    const FillJob job{element_count(shape, value), value, flags["iota"].as<bool>()};
    Context context(read_device_flags(flags));
    if (stops_at_plan(flags, context, plan_fill(context, job))) {
        return 0;
    }
    const auto path = flags.count("output") > 0 ? std::optional(flags["output"].as<std::string>()) : std::nullopt;
    const bool is_piped = path == "-" || path == "/dev/stdout";
    std::FILE* const console = is_piped ? stderr : stdout;
    const auto report = is_piped ? fill_into_stream(context, job, std::cout)
                        : path   ? fill_into_file(context, job, shape, *path)
                                 : fill(context, job);
    print_fill_report(console, job, report);
    if (flags["compare"].as<bool>()) {
        print_fill_rates(console, measure_fill_rates(context, job));
    }
    return 0;
}

}  // namespace

const Command fill_command{"fill", "Fill an array of any size on the device, and verify it", add_fill_flags, run_fill};

}  // namespace mcxcl
