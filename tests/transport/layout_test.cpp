#include "layout.hpp"

#include <random>

#include "parking.hpp"
#include "simulated_scenes.hpp"
#include "sizes.hpp"

using namespace mcxcl;

namespace {

/// Planning never reads the labels, so these scenes can be of any size.
Scene unfilled_scene(Extent size, std::uint32_t gates) {
    Scene scene{.volume = {.size = size}, .media = {{}, {}}};
    scene.gates.count = gates;
    return scene;
}

Layout layout_on_a_card(const Scene& scene, MemoryLimits limits) {
    const Device card{.compute_units = 132, .max_work_group_size = 1024};
    return lay_out({card, limits}, scene, DeviceScene(scene), 1'000'000'000);
}

}  // namespace

TEST_CASE("A layout keeps to its limits and to the kernel's 32-bit indices") {
    std::mt19937 generator(11);
    const auto power = [&](double low, double high) {
        return static_cast<std::uint64_t>(std::exp2(std::uniform_real_distribution(low, high)(generator)));
    };
    for (int trial = 0; trial < 2000; ++trial) {
        const auto length = [&] { return static_cast<std::uint32_t>(power(0, 13)); };
        const Scene scene = unfilled_scene({length(), length(), length()}, power(0, 9));
        const MemoryLimits limits{power(13, 38), power(14, 40)};
        const Layout layout = layout_on_a_card(scene, limits);
        CAPTURE(trial);
        REQUIRE(layout.plan.chunk.device_bytes <= limits.total_bytes);
        REQUIRE(layout.plan.chunk.largest_buffer_bytes <= limits.buffer_bytes);
        REQUIRE(layout.tally_words() <= UINT32_MAX);
        const auto& shape = layout.plan.chunk.shape;
        const auto stored = [&](std::size_t axis) { return (shape[axis] + 3) / 2 * 2; };
        REQUIRE(layout.tally.cells == stored(0) * stored(1) * stored(2) * shape[3]);
        REQUIRE(layout.tally.cells < 1U << 30);
        REQUIRE(layout.chunked() == (layout.inbox_photons > 0));
    }
}

TEST_CASE("An output that is off takes no memory") {
    Scene scene = unfilled_scene({1000, 1000, 1000}, 1000);
    scene.recording.volume = false;
    const Layout layout = layout_on_a_card(scene, {.total_bytes = 2 * gibibyte});
    CHECK(layout.tally_words() == 0);
    CHECK_FALSE(layout.chunked());
}

TEST_CASE("A budget too small for one voxel is refused with its bytes") {
    CHECK_THROWS_WITH(layout_on_a_card(unfilled_scene({9, 9, 9}, 1), {.total_bytes = 1000}), mentions("bytes"));
}

TEST_CASE("The largest unchunked cube is the largest") {
    const Device device = shared_context().device();
    const MemoryLimits limits{256 * mebibyte, gibibyte};
    const auto edge = largest_unchunked_cube(device, limits);
    Context context({.memory = limits});
    CHECK(plan_simulation(context, unfilled_scene({edge, edge, edge}, 1)).chunk.chunks == 1);
    CHECK(plan_simulation(context, unfilled_scene({edge + 1, edge + 1, edge + 1}, 1)).chunk.chunks > 1);
}

TEST_CASE("Every parked photon comes back once, in a window that holds it") {
    constexpr kernel::Place grid{40, 7, 19, 9};
    const kernel::Place size =
        GENERATE(kernel::Place{1, 1, 1, 1}, kernel::Place{8, 7, 2, 4}, kernel::Place{40, 3, 18, 9});
    constexpr std::size_t words = 6;
    Parking parking(size, grid, words);
    std::mt19937 generator(5);
    for (kernel::Word photon = 0; photon < 3000; ++photon) {
        const auto below = [&](int end) { return static_cast<kernel::Word>(generator() % end); };
        parking.add(
            std::array<kernel::Word, words>{0, below(grid.x), below(grid.y), below(grid.z), below(grid.gate), photon});
    }
    std::vector<int> returns(3000);
    while (parking.bytes() > 0) {
        const auto origin = parking.busiest_window();
        const auto called = parking.call_up(origin);
        std::vector<kernel::Word> slots(called.size() * words);
        parking.release(called, std::as_writable_bytes(std::span(slots)));
        REQUIRE_FALSE(slots.empty());
        for (std::size_t start = 0; start < slots.size(); start += words) {
            const auto within = [&](std::size_t word, int first, int count) {
                return slots[start + word] - first < static_cast<kernel::Word>(count);
            };
            REQUIRE((within(1, origin.x, size.x) && within(2, origin.y, size.y) && within(3, origin.z, size.z) &&
                     within(4, origin.gate, size.gate)));
            ++returns[slots[start + 5]];
        }
    }
    CHECK(returns == std::vector(3000, 1));
}
