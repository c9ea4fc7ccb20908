#include "shapes.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include "error.hpp"
#include "testing.hpp"

namespace mcxcl {

namespace {

Volume drawn(const Extent& size, std::vector<Shape> shapes) {
    shapes.insert(shapes.begin(), {shape::Grid{size}, 0});
    Volume volume;
    draw_shapes(volume, shapes);
    return volume;
}

double tagged_voxels(const Volume& volume) {
    return std::visit([](const auto& labels) { return static_cast<double>(std::ranges::count(labels, 1U)); },
                      volume.labels);
}

/// The labels along x of a grid that is one voxel wide otherwise.
std::string drawn_row(const std::vector<Shape>& shapes) {
    const auto volume = drawn({8, 1, 1}, shapes);
    std::string row;
    for (std::uint64_t x = 0; x < 8; ++x) {
        row += std::to_string(volume.label(x));
    }
    return row;
}

/// `depth` is positive inside the solid. Voxels whose centres lie on its surface may fall either way.
template <typename Depth>
void expect_solid(const Shape& solid, const Depth& depth) {
    const Extent size{13, 9, 11};
    const auto volume = drawn(size, {solid});
    std::size_t wrong = 0;
    for (std::uint32_t voxel = 0; voxel < volume.voxel_count(); ++voxel) {
        const Extent index{voxel % size[0], voxel / size[0] % size[1], voxel / size[0] / size[1]};
        const double inside = depth(std::array{index[0] + 0.5, index[1] + 0.5, index[2] + 0.5});
        wrong += std::abs(inside) > 1e-3 && (inside > 0) != (volume.label(voxel) == 1) ? 1 : 0;
    }
    CHECK(wrong == 0);
}

}  // namespace

TEST_CASE("a solid takes exactly the voxels whose centres it holds") {
    std::mt19937 random(GENERATE(range(0U, 50U)));
    const auto draw = [&] { return std::uniform_real_distribution<float>(-4, 16)(random); };
    const Vector3 a{draw(), draw(), draw()};
    const Vector3 b{draw(), draw(), draw()};
    const float radius = std::abs(draw()) / 2;
    const auto distance = [](const auto& p, const auto& q) {
        return std::hypot(p[0] - q[0], p[1] - q[1], p[2] - q[2]);
    };

    expect_solid({shape::Sphere{a, radius}, 1}, [&](const auto& p) { return radius - distance(p, a); });
    expect_solid({shape::Box{a, {radius, 5, 9}}, 1}, [&](const auto& p) {
        return std::min(
            {p[0] - a[0], p[1] - a[1], p[2] - a[2], a[0] + radius - p[0], a[1] + 5 - p[1], a[2] + 9 - p[2]});
    });
    expect_solid({shape::UpperSpace{{a[0], a[1], a[2], 10 * radius}}, 1},
                 [&](const auto& p) { return a[0] * p[0] + a[1] * p[1] + a[2] * p[2] - 10 * radius; });
    expect_solid({shape::Cylinder{a, b, radius}, 1}, [&](const auto& p) {
        // By the law of cosines, which shares no step with the code under test.
        const double height = distance(a, b);
        const double from_a = distance(p, a);
        const double along = (from_a * from_a + height * height - std::pow(distance(p, b), 2)) / (2 * height);
        return std::min({along, height - along, radius - std::sqrt(std::abs(from_a * from_a - along * along))});
    });
}

TEST_CASE("a ball large enough to be drawn in parallel has a ball's volume") {
    const auto volume = drawn({128, 128, 128}, {{shape::Sphere{{64, 64, 64}, 60}, 1}});
    CHECK_THAT(tagged_voxels(volume), WithinRel(4 * std::numbers::pi / 3 * 60 * 60 * 60, 2e-3));
}

TEST_CASE("planes count from 1 and include both ends") {
    CHECK(drawn_row({{shape::Slab{0, 2, 4}, 1}}) == "01110000");
    CHECK(drawn_row({{shape::Slab{0, -5, 99}, 1}}) == "11111111");
    CHECK(drawn_row({{shape::Slab{0, 6, 2}, 1}}) == "00111000");
    CHECK(drawn_row({{shape::Slab{0, 20, 30}, 1}}) == "00000000");
    CHECK(drawn_row({{shape::Slab{0, -9, -3}, 1}}) == "00000000");
}

TEST_CASE("the origin moves boxes and subgrids, and not spheres") {
    const Shape origin{shape::Origin{{2, 0, 0}}};
    CHECK(drawn_row({{shape::Subgrid{{4, 1, 1}, {2, 0, 0}}, 1}}) == "00011100");
    CHECK(drawn_row({origin, {shape::Subgrid{{4, 1, 1}, {2, 0, 0}}, 1}}) == "01110000");
    CHECK(drawn_row({origin, {shape::Box{{4.5, 0, 0}, {1, 1, 1}}, 1}}) == "00110000");
    CHECK(drawn_row({origin, {shape::Sphere{{4.5, 0.5, 0.5}, 1}, 1}}) == "00011100");
}

TEST_CASE("labels widen only for a tag that needs it, and keep their values") {
    const Shape left{shape::Slab{0, 1, 1}, 255};
    CHECK(drawn({3, 1, 1}, {left}).labels == Labels(std::vector<std::uint8_t>{255, 0, 0}));
    CHECK(drawn({3, 1, 1}, {left, {shape::Slab{0, 2, 2}, 256}}).labels ==
          Labels(std::vector<std::uint16_t>{255, 256, 0}));
    CHECK(drawn({3, 1, 1}, {left, {shape::Slab{0, 3, 3}, 65536}}).labels ==
          Labels(std::vector<std::uint32_t>{255, 0, 65536}));
}

TEST_CASE("a grid that cannot fit is refused before it is allocated") {
    CHECK_THROWS_AS(drawn({1000000, 1000000, 1000000}, {}), MemoryError);
    CHECK_THROWS_AS(drawn({longest_axis, longest_axis, longest_axis}, {}), MemoryError);
}

}  // namespace mcxcl
