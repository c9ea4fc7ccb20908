#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cxxopts.hpp>

#include "command.hpp"
#include "fill.hpp"
#include "heap.hpp"
#include "simulation.hpp"
#include "sizes.hpp"
#include "squares.hpp"

namespace mcxcl {

namespace {

DeviceOptions with_memory(DeviceOptions options, std::uint64_t bytes) {
    options.memory.total_bytes = std::min(options.memory.total_bytes, bytes);
    return options;
}

void test_fill(const DeviceOptions& options) {
    Context context(with_memory(options, mebibyte));
    for (const auto& type : element_types) {
        for (const bool iota : {false, true}) {
            fill(context, {1'500'001, type.one, iota});
        }
    }
}

void test_squares(const DeviceOptions& options) {
    Context context(options);
    const std::vector<SplitSquare> expected{{0, 1}, {20, 25}, {30, 25}, {98, 1}, {100, 0}};
    if (const auto found = find_squares(context, {}); found != expected) {
        throw WrongResult("found {} numbers, not the five 1, 45, 55, 99 and 100", found.size());
    }
}

void test_heap(const DeviceOptions& options) {
    Context context(options);
    const auto report = exercise_heap(context, {.groups = 2000, .heap_bytes = 64 * kibibyte});
    if (report.null_returns == 0) {
        throw WrongResult("a heap of {} bytes took {} ints without ever being full", report.heap_bytes, report.items);
    }
}

/// Van de Hulst's slab (Multiple Light Scattering, 1980): albedo 0.9, g 0.75, two mean free paths thick.
Scene van_de_hulst_slab() {
    constexpr Extent size{100, 100, 4};
    Scene scene;
    scene.volume.size = size;
    scene.volume.labels = std::vector<std::uint8_t>(scene.volume.voxel_count(), 1);
    scene.voxel_size = 0.05;
    scene.media = {Medium{}, Medium{.mua = 1, .mus = 9, .g = 0.75F, .n = 1}};
    scene.source.emitters.front().position = {50.5F, 50.5F, 0};
    scene.photons = 400'000;
    return scene;
}

void test_simulation(const DeviceOptions& options) {
    constexpr double reflected = 0.09739;
    constexpr double transmitted = 0.66096;
    constexpr double expected = 1 - reflected - transmitted;
    const auto scene = van_de_hulst_slab();
    Context context(options);
    const auto energies = simulate(context, scene).result.energies();
    const double absorbed = energies.absorbed / energies.launched;
    // Five standard deviations of a coin, which is the noisiest that a weight from 0 to 1 can be.
    const double tolerance = 5 * std::sqrt(expected * (1 - expected) / static_cast<double>(scene.photons));
    if (!(std::abs(absorbed - expected) <= tolerance)) {
        throw WrongResult("van de Hulst's slab absorbed {:.5f}, not {:.5f} +- {:.5f}", absorbed, expected, tolerance);
    }
}

void test_chunks(const DeviceOptions& options) {
    auto scene = van_de_hulst_slab();
    scene.photons = 20'000;
    Context whole(options);
    Context chunked(with_memory(options, 128 * kibibyte));
    if (simulate(whole, scene).result != simulate(chunked, scene).result) {
        throw WrongResult("a simulation in chunks differs from the same one run whole");
    }
}

struct SelfTest {
    std::string_view name;
    void (*run)(const DeviceOptions&);
};

constexpr std::array self_tests{SelfTest{"fill", test_fill}, SelfTest{"squares", test_squares},
                                SelfTest{"heap", test_heap}, SelfTest{"simulation", test_simulation},
                                SelfTest{"chunks", test_chunks}};

bool passes(const SelfTest& test, const DeviceOptions& options) {
    // The name comes first, so that it is there even if a driver takes the process down.
    fmt::print("  {:<12}", test.name);
    std::fflush(stdout);
    const auto start = std::chrono::steady_clock::now();
    try {
        test.run(options);
    } catch (const Error& error) {
        fmt::print("FAILED: {}\n", error.what());
        return false;
    }
    fmt::print("ok ({:.1f} s)\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    return true;
}

int run_selftest(const cxxopts::ParseResult& flags) {
    auto options = read_device_flags(flags);
    const bool has_choice = flags.count("gpu") + flags.count("devicelist") > 0;
    const auto devices = has_choice ? std::vector{describe_device(options.number)} : list_devices();
    std::size_t failures = 0;
    for (const auto& device : devices) {
        fmt::print("Device {}: {}\n", device.number, device.name);
        options.number = device.number;
        for (const auto& test : self_tests) {
            failures += passes(test, options) ? 0 : 1;
        }
    }
    fmt::print("selftest: {} passed, {} failed\n", devices.size() * self_tests.size() - failures, failures);
    return failures == 0 ? 0 : 1;
}

}  // namespace

const Command selftest_command{"selftest", "Check every device against known answers", add_device_choice_flags,
                               run_selftest};

}  // namespace mcxcl
