#include "slice.hpp"

#include <cmath>

#include "plot_frame.hpp"
#include "source_entry.hpp"
#include "testing.hpp"
#include "voxel_range.hpp"

namespace mcxcl {

namespace {

Scene tissue_block(Extent size) {
    Scene scene;
    scene.volume.size = size;
    scene.volume.labels = std::vector<std::uint8_t>(scene.volume.voxel_count(), 1);
    scene.recording.normalization = Normalization::none;
    return scene;
}

}  // namespace

TEST_CASE("A slice pools a replay's detectors by their weights, and shows the amplitude of complex values") {
    auto scene = tissue_block({2, 2, 2});
    scene.detectors.resize(2);
    scene.replay = {.detector = -1};
    scene.recording = {.quantity = Quantity::phased_scatters};
    Result result{.slab_weights = std::vector<ExactSum>(2), .field = Field(field_shape(scene).cell_count())};
    result.slab_weights[0] += 1;
    result.slab_weights[1] += 9;
    // The detectors' sums are 1 - 5i and 2 + i.
    const std::array<std::int64_t, 4> sums{1, 2, -5, 1};
    for (std::uint64_t cell = 0; cell < result.field.cell_count(); ++cell) {
        result.field.add(cell, std::array{WideInteger::shifted(sums.at(cell / 8), Field::fraction_bits)});
    }
    CHECK_THAT(cut_slice(scene, result, {1, 2, 1}, 1, 1).values.at(0), WithinRel(5.0 / 10, 1e-12));
}

TEST_CASE("A slice of an adjoint run is the Jacobian of the first pair") {
    auto scene = tissue_block({2, 2, 2});
    scene.source = {.emitters = std::vector<Emitter>(3), .selection = -1, .detector_emitters = 2};
    scene.recording = {.quantity = Quantity::fluence, .adjoint = {AdjointKind::mua}};
    Result result{.slab_weights = std::vector<ExactSum>(3), .field = Field(field_shape(scene).cell_count())};
    for (auto& weight : result.slab_weights) {
        weight += 1;
    }
    for (std::int64_t cell = 0; cell < 24; ++cell) {
        result.field.add(cell, std::array{WideInteger::shifted(cell, Field::fraction_bits)});
    }
    CHECK(cut_slice(scene, result, {1, 2, 1}, 2, 2).values == std::vector<double>{-1 * 9, -3 * 11, -5 * 13, -7 * 15});
    CHECK(cut_slice(scene, result, {0, 1, 1}, 2, 2).values == std::vector<double>{-4 * 12, -5 * 13, -6 * 14, -7 * 15});
}

TEST_CASE("A slice averages its voxels and adds the gates of the first pattern") {
    auto scene = tissue_block({8, 12, 6});
    scene.gates.count = 2;
    scene.source.pattern_count = 2;
    scene.source.patterns = {1, 1};
    const Extent& grid = scene.volume.size;
    // The mean of a linear function over a block is its value in the middle.
    const std::array<double, 3> slopes{1, 100, 10000};
    Result result{.field = Field(field_shape(scene).cell_count())};
    for (std::uint64_t cell = 0; cell < result.field.cell_count(); ++cell) {
        const auto voxel = cell / 2 % scene.volume.voxel_count();
        const auto value = voxel % 8 + voxel / 8 % 12 * 100 + voxel / 96 * 10000;
        const auto sum = WideInteger::shifted(cell % 2 == 0 ? std::int64_t(value) : -5, Field::fraction_bits);
        result.field.add(cell, std::span(&sum, 1));
    }
    const auto plane = GENERATE(SlicePlane{0, 2, 7}, SlicePlane{1, 2, 3}, SlicePlane{0, 1, 5});
    const auto block = GENERATE(1U, 2U);
    const auto slice = cut_slice(scene, result, plane, grid.at(plane.across) / block, grid.at(plane.up) / block);
    REQUIRE(slice.values.size() == grid.at(plane.across) * grid.at(plane.up) / block / block);
    const auto middle = [block](std::size_t index) { return double(index * block) + (block - 1) / 2.0; };
    for (std::size_t cell = 0; cell < slice.values.size(); ++cell) {
        CHECK(slice.values[cell] ==
              2 * (slopes.at(plane.across) * middle(cell % slice.columns) +
                   slopes.at(plane.up) * middle(cell / slice.columns) + slopes.at(plane.normal()) * plane.index));
    }
}

TEST_CASE("Slices go through the point where the middle of the beam meets tissue") {
    auto scene = tissue_block({20, 20, 20});
    std::fill_n(std::get<0>(scene.volume.labels).begin(), voxel_index(scene.volume.size, {0, 0, 5}), 0);
    Emitter emitter{.position = {0.6F, 3.5F, -5}, .direction = {2, 0, 2}};
    CHECK(source_entry(scene, emitter).voxel == Extent{10, 3, 5});
    emitter.direction = {0, 0, -1};
    CHECK(source_entry(scene, emitter).voxel == Extent{0, 3, 0});
    emitter = {.position = {2, 4, -1}, .param1 = {9, 0, 0, 5}, .param2 = {0, 7, 0, 0}};
    scene.source.type = "planar";
    CHECK(source_entry(scene, emitter).voxel == Extent{6, 7, 5});
    scene.source.type = "fourierx";
    CHECK(source_entry(scene, emitter).voxel == Extent{6, 6, 5});
}

TEST_CASE("Every scale has a labelled tick, and none beyond its ends") {
    for (int step = 0; step < 400; ++step) {
        const double top = std::pow(1.3, step - 200);
        const double bottom = top / std::pow(10, step % 12);
        for (const Scale& scale : {Scale{top, 0}, logarithmic_scale({bottom, 0, NAN, top})}) {
            const auto ticks = ticks_of(scale, 2 + step % 7 + (scale.logarithmic ? 3 : 0));
            CHECK(std::ranges::any_of(ticks, [](const Tick& tick) { return !tick.label.empty(); }));
            CHECK(std::ranges::all_of(
                ticks, [&](const Tick& tick) { return std::abs(scale.share(tick.value) - 0.5) < 0.50001; }));
        }
    }
}

}  // namespace mcxcl
