// Prints a device's rates of scattered atomic additions, which bound its rate of deposits, as lines of JSON.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <span>
#include <string>

#include "program.hpp"

namespace {

using namespace mcxcl;

constexpr std::uint64_t mebibyte = 1 << 20;
constexpr std::chrono::duration<double> shortest_launch{0.03};

struct Addition {
    const char* name;
    bool wide;
    bool returning;
};

/// Doubles the work until a launch lasts long enough. The first launch may also compile, and touches the pages.
double additions_per_second(Context& context, Kernel& kernel, const Buffer& cells, std::uint32_t count) {
    const auto& device = context.device();
    const auto group = device.is_cpu ? 1 : std::min<std::uint64_t>(256, kernel.max_group_size());
    const WorkSize size{group * device.compute_units * (device.is_cpu ? 1 : 8), group};
    const auto time_launch = [&](std::uint32_t additions) {
        const auto start = std::chrono::steady_clock::now();
        kernel.launch(size, cells, count, additions);
        context.finish();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start);
    };
    time_launch(static_cast<std::uint32_t>(count / 64 / size.total + 1));
    std::uint32_t additions = 64;
    while (time_launch(additions) < shortest_launch) {
        additions *= 2;
    }
    return static_cast<double>(size.total * additions) / time_launch(additions).count();
}

void print_rates(std::size_t device_number, const std::filesystem::path& source) {
    DeviceOptions options;
    options.number = device_number;
    options.kernel_directory = source.parent_path();
    Context context(options);
    for (const auto& [name, wide, returning] :
         {Addition{"32 bits", false, false}, Addition{"32 bits, old value used", false, true},
          Addition{"64 bits", true, false}, Addition{"64 bits, old value used", true, true}}) {
        if (wide && !context.device().has_extension("cl_khr_int64_base_atomics")) {
            continue;
        }
        ProgramSource program;
        program.switches = {{"WIDE", wide ? 1 : 0}, {"RETURNING", returning ? 1 : 0}};
        program.files = {source.string()};
        Kernel kernel(context, program, "add_scattered");
        // The tallies of a cube of 64 voxels, of one of 200, and far more than any cache.
        for (const auto bytes : {mebibyte, 32 * mebibyte, 512 * mebibyte}) {
            const Buffer cells(context, "cells", bytes);
            const auto count = static_cast<std::uint32_t>(bytes / (wide ? 8 : 4));
            fmt::print("{{\"addition\": \"{}\", \"bytes\": {}, \"per_second\": {:.4g}}}\n", name, bytes,
                       additions_per_second(context, kernel, cells, count));
        }
    }
}

}  // namespace

int main(int argc, char** argv) {
    const std::span words(argv, static_cast<std::size_t>(argc));
    try {
        if (words.size() != 3) {
            throw InputError("usage: atomic_rate DEVICE_NUMBER PATH_TO/atomic_rate.cl");
        }
        print_rates(std::stoul(words[1]), std::filesystem::absolute(words[2]));
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        std::fputs("\n", stderr);
        return 1;
    }
}
