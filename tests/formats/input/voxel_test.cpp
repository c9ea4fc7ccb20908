#include <fmt/format.h>

#include <cmath>

#include "numeric_array.hpp"
#include "sample_job.hpp"

namespace mcxcl {

namespace {

/// Voxels along x, in a scene with 0.5 mm voxels and the media (0.25, 2, 0.5, 1.5) and (1, 8, 0, 1).
Scene scene_of(std::string_view format, std::string_view type, std::size_t channels, std::vector<std::string> values) {
    return load_sample(fmt::format(R"({{"Domain": {{"MediaFormat": "{}"}}, "Shapes": {{"_ArrayType_": "{}",
        "_ArraySize_": [{}, 1, 1, {}], "_ArrayData_": ["{}"]}}}})",
                                   format, type, values.size() / channels, channels, fmt::join(values, "\", \"")))
        .scene;
}

using Floats = std::vector<float>;

Labels byte_labels(std::vector<std::uint8_t> values) {
    return values;
}

}  // namespace

TEST_CASE("every half-precision number has its value") {
    CHECK(half_value(0x3C00) == 1);
    CHECK(half_value(0xC100) == -2.5F);
    CHECK(half_value(0x7BFF) == 65504);
    CHECK(half_value(0x0001) == 0x1p-24F);
    CHECK(half_value(0x0400) - half_value(0x03FF) == 0x1p-24F);
    CHECK(std::isinf(half_value(0x7C00)));
    CHECK(std::isnan(half_value(0x7E00)));
}

TEST_CASE("reversing the axes moves each record whole") {
    const std::uint32_t width = GENERATE(1, 2, 4, 16);
    const Extent size = GENERATE(Extent{37, 3, 18}, Extent{1, 5, 40}, Extent{16, 1, 1});
    std::vector<std::uint8_t> records(std::size_t{width} * size[0] * size[1] * size[2]);
    for (std::size_t index = 0; index < records.size(); ++index) {
        records[index] = static_cast<std::uint8_t>(index % 251);
    }
    std::vector<std::uint8_t> expected;
    for (std::size_t index = 0; index < records.size(); ++index) {
        const auto voxel = index / width;
        const auto source =
            voxel / size[0] / size[1] + size[2] * (voxel / size[0] % size[1] + size[1] * (voxel % size[0]));
        expected.push_back(records[width * source + index % width]);
    }
    CHECK(reverse_axes(records, size) == expected);
}

TEST_CASE("labels may come in any type that holds whole numbers") {
    CHECK(scene_of("byte", GENERATE("int8", "uint16", "int64", "double"), 1, {"0", "2", "1"}).volume.labels ==
          byte_labels({0, 2, 1}));
    CHECK_THROWS_WITH(scene_of("byte", "single", 1, {"1", "0.01"}), mentions("voxel (1, 0, 0) holds 0.01"));
    CHECK_THROWS_WITH(scene_of("byte", "int8", 1, {"1", "-1"}), mentions("holds -1"));
    CHECK_THROWS_WITH(scene_of("byte", "uint8", 1, {"1", "257"}), mentions("257, which is no uint8"));
}

TEST_CASE("float formats keep all their bits, and NaN is background") {
    const auto absorption = scene_of("mua_float", "single", 1, {"1e-7", "nan", "-0.0", "0"}).volume;
    CHECK(absorption.labels == byte_labels({1, 0, 0, 1}));
    CHECK(absorption.mua == Floats{1e-7F, 0, 0, 0});
    CHECK(absorption.mus.empty());
    const auto two = scene_of("muamus_float", "single", 2, {"0", "0", "1", "nan", "0.1", "3"});
    CHECK(two.volume.labels == byte_labels({1, 0, 1}));
    CHECK(two.volume.mus == Floats{0, 0, 3});
    CHECK(two.recording.fields == record_detector);
    CHECK(scene_of("asgn_float", "double", 4, {"1", "2", "-0.5", "1.25"}).volume.g == Floats{-0.5});
    CHECK_THROWS_WITH(scene_of("mua_float", "single", 1, {"-1"}), mentions("mua of voxel (0, 0, 0) is -1"));
    CHECK_THROWS_WITH(scene_of("mua_float", "uint32", 1, {"1"}), mentions("MediaFormat mua_float takes"));
}

TEST_CASE("half-precision formats give coefficients per voxel edge") {
    const auto halves = scene_of("muamus_half", "uint16", 2, {"0x3C00", "0xC100", "0", "0"}).volume;
    CHECK(halves.labels == byte_labels({1, 0}));
    CHECK(halves.mua == Floats{2, 0});
    CHECK(halves.mus == Floats{5, 0});
    const auto plus = scene_of("labelplus", "uint16", 2, {"0x4001", "0x3C00", "0xC002", "0x3D00"}).volume;
    CHECK(plus.labels == byte_labels({1, 2}));
    CHECK(plus.mus == Floats{2, 8});
    CHECK(plus.n == Floats{1.5, 1.25});
    CHECK(plus.mua.empty());
}

TEST_CASE("fraction formats lie between media 1 and 2") {
    const auto bytes = scene_of("asgn_byte", "uint8", 4, {"255", "85", "0", "127"}).volume;
    CHECK(Floats{bytes.mua[0], bytes.mus[0], bytes.g[0], bytes.n[0]} == Floats{1, 4, 0.5, 1});
    const auto shorts = scene_of("muamus_short", "uint16", 2, {"65535", "21845"}).volume;
    CHECK(Floats{shorts.mua[0], shorts.mus[0]} == Floats{1, 4});
    CHECK_THROWS_WITH(scene_of("asgn_byte", "uint8", 4, {"0", "0", "0", "128"}), mentions("from 0 to 127"));
}

TEST_CASE("a mixture that is all one label is that label") {
    const auto volume = scene_of("mixlabel", "uint16", 2, {"0x0201", "100", "0x0200", "32767", "0x0001", "0"}).volume;
    CHECK(volume.labels == byte_labels({1, 2, 1}));
    CHECK(volume.mixtures[0].other == 2);
    CHECK(volume.mixtures[0].share == 100);
    CHECK(volume.mixtures[1].share == 0);
    CHECK_THROWS_WITH(scene_of("mixlabel", "uint16", 2, {"0x0200", "5"}), mentions("label 0 cannot be mixed"));
}

}  // namespace mcxcl
