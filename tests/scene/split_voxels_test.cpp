#include "split_voxels.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include "solid.hpp"
#include "testing.hpp"
#include "vector_algebra.hpp"

using namespace mcxcl;

namespace {

constexpr std::uint32_t side = 24;

Volume split_cube(std::vector<Shape> shapes, std::uint32_t background = 1) {
    shapes.insert(shapes.begin(), {shape::Grid{{side, side, side}}, background});
    Volume volume;
    split_voxels(volume, shapes);
    return volume;
}

Double3 centre_of(std::size_t voxel) {
    const std::array index{voxel % side, voxel / side % side, voxel / side / side};
    return {index[0] + 0.5, index[1] + 0.5, index[2] + 0.5};
}

/// Out of the medium, which must be in the voxel.
Double3 normal_from(const Volume& volume, std::size_t voxel, std::uint32_t label) {
    const auto& normal = volume.splits[voxel].normal;
    return scaled<double>({1.0 * normal[0], 1.0 * normal[1], 1.0 * normal[2]},
                          (volume.label(voxel) == label ? 1.0 : -1.0) / Split::unit);
}

double volume_of(const Volume& volume, std::uint32_t label) {
    double sum = 0;
    for (std::size_t voxel = 0; voxel < volume.voxel_count(); ++voxel) {
        const Split split = volume.splits.empty() ? Split{} : volume.splits[voxel];
        const double lower = split.upper == 0 ? 1
                                              : share_below(normal_from(volume, voxel, volume.label(voxel)),
                                                            1.0 * split.offset / Split::unit);
        sum += (volume.label(voxel) == label ? lower : 0) + (split.upper == label ? 1 - lower : 0);
    }
    return sum;
}

/// The largest angle between a plane's normal out of medium 2 and the one expected at its voxel's centre.
template <typename Expected>
double worst_tilt(const Volume& volume, const Expected& expected) {
    double worst = 0;
    for (std::size_t voxel = 0; voxel < volume.splits.size(); ++voxel) {
        if (volume.splits[voxel].upper != 0) {
            const Double3 normal = expected(centre_of(voxel));
            worst =
                std::max(worst, length(difference(normal_from(volume, voxel, 2), scaled(normal, 1 / length(normal)))));
        }
    }
    return worst;
}

double ball_volume(double radius) {
    return 4 * std::numbers::pi * std::pow(radius, 3) / 3;
}

Vector3 point_near(std::mt19937& random, float middle, float spread) {
    std::uniform_real_distribution<float> coordinate(middle - spread, middle + spread);
    return {coordinate(random), coordinate(random), coordinate(random)};
}

}  // namespace

TEST_CASE("The share of a voxel below a plane is what counting points gives") {
    std::mt19937 random(1);
    for (int trial = 0; trial < 40; ++trial) {
        auto direction = point_near(random, 0, 1);
        std::fill_n(direction.begin(), trial % 3, trial % 2 == 0 ? 0 : 1e-12F);
        const auto normal = scaled<double>({direction[0], direction[1], direction[2]}, 1.0 / length(direction));
        const double offset = point_near(random, 0, 0.7F)[0];
        double below = 0;
        for (int point = 0; point < 20000; ++point) {
            below += dot(point_near(random, 0, 0.5F), direction) < offset * length(direction) ? 1 / 20000.0 : 0;
        }
        const double share = share_below(normal, offset);
        CHECK_THAT(below, WithinAbs(share, 5 * std::sqrt(share * (1 - share) / 20000) + 1e-9));
        CHECK_THAT(share_below(normal, offset_for_share(normal, share)), WithinAbs(share, 1e-5));
    }
}

TEST_CASE("Split spheres and cylinders keep their volume, also when smaller than a voxel") {
    const float radius = GENERATE(0.1F, 0.4F, 1.0F, 2.7F, 6.0F);
    const auto [tag, background] =
        GENERATE(table<std::uint32_t, std::uint32_t>({{2, 1}, {0, 1}, {1, 0}, {70000, 300}}));
    std::mt19937 random(2);
    for (int trial = 0; trial < 4; ++trial) {
        const auto centre = trial < 2 ? point_near(random, 12 + 0.5F * trial, 0) : point_near(random, 12, 1);
        CAPTURE(radius, tag, trial);
        CHECK_THAT(volume_of(split_cube({{shape::Sphere{centre, radius}, tag}}, background), tag),
                   WithinAbs(ball_volume(radius), 3e-3 * ball_volume(radius) + 1.0 / Split::unit));
        const auto end = trial < 2 ? Vector3{centre[0], centre[1], 17.3F} : point_near(random, 12, 5);
        CHECK_THAT(volume_of(split_cube({{shape::Cylinder{centre, end, radius}, tag}}, background), tag),
                   WithinRel(std::numbers::pi * radius * radius * length(difference(end, centre)), 3e-3));
    }
}

TEST_CASE("Planes have the normals of the surfaces that they stand for") {
    // The surface's patch in a voxel lies to the side of its centre, by less than half a diagonal.
    const auto from_middle = [](const Double3& point) { return difference(point, {12.25, 12, 11.5}); };
    const Volume ball = split_cube({{shape::Sphere{{12.25F, 12, 11.5F}, 10}, 2}});
    CHECK(worst_tilt(ball, from_middle) < half_diagonal / 10);
    const Volume rod =
        split_cube({{shape::Origin{{1, 0, 0}}}, {shape::Cylinder{{13.25F, 12, 0}, {13.25F, 12, 24}, 10}, 2}});
    CHECK(worst_tilt(rod, [&](const Double3& point) {
              return Double3{from_middle(point)[0], from_middle(point)[1], 0};
          }) < half_diagonal / 10);
    const auto tilted = [](const Double3&) { return Double3{-1, 2, -3}; };
    const Volume end = split_cube({{shape::Cylinder{{12, 12, 12}, {112, -188, 312}, 99}, 2}});
    const Volume plane = split_cube({{shape::UpperSpace{{1, -2, 3, 24}}, 2}});
    for (const Volume* half : {&end, &plane}) {
        CHECK(worst_tilt(*half, tilted) < 1e-4);
        CHECK_THAT(volume_of(*half, 2), WithinRel(side * side * side / 2.0, 1e-5));
    }
}

TEST_CASE("Later shapes cover earlier ones, planes and all") {
    const Shape ball{shape::Sphere{{12, 12.3F, 12.1F}, 8}, 2};
    CHECK_THAT(volume_of(split_cube({ball, {shape::Slab{0, 13, 24}, 3}}), 2), WithinRel(ball_volume(8) / 2, 1e-4));
    CHECK_THAT(volume_of(split_cube({ball, ball}), 2), WithinRel(ball_volume(8), 1e-4));
    CHECK_THAT(volume_of(split_cube({ball, {ball.form, 3}}), 2), WithinAbs(0, 0.01));
    CHECK(split_cube({ball, {shape::Sphere{{12, 12, 12}, 10}, 1}}).splits.empty());
    CHECK(split_cube({ball, {shape::UpperSpace{{0, 0, 0, -1}}, 3}}).splits.empty());
    CHECK(split_cube({{shape::UpperSpace{{0, 0, 1, 5}}, 2}, {shape::Sphere{{9, 9, 9.5F}, 0}, 3}}).splits.empty());
}

TEST_CASE("Where surfaces share voxels, each medium still keeps its volume") {
    const Vector3 centre{12.1F, 11.7F, 12.4F};
    const float wall = GENERATE(0.1F, 0.5F, 1.0F);
    const Volume shell = split_cube({{shape::Sphere{centre, 10}, 2}, {shape::Sphere{centre, 10 - wall}, 3}});
    // In under 1800 voxels two shares a and b go to one medium by chance, with a variance a b of 0.02 on average.
    const double noise = 5 * std::sqrt(1800 * 0.02);
    CHECK_THAT(volume_of(shell, 2), WithinAbs(ball_volume(10) - ball_volume(10 - wall), noise));
    CHECK_THAT(volume_of(shell, 3), WithinAbs(ball_volume(10 - wall), noise));

    // Two balls, each through the other's centre, share 5/16 of one.
    const Shape first{shape::Sphere{{10, 10, 11}, 6}, 2};
    const shape::Sphere second{{14, 14, 13}, 6};
    CHECK_THAT(volume_of(split_cube({first, {second, 2}}), 2), WithinRel(ball_volume(6) * 27 / 16, 5e-4));
    CHECK_THAT(volume_of(split_cube({first, {second, 1}}), 2), WithinRel(ball_volume(6) * 11 / 16, 1e-3));
}

TEST_CASE("Away from the planes, splitting draws what whole voxels do") {
    std::mt19937 random(3);
    for (int trial = 0; trial < 10; ++trial) {
        const auto anywhere = [&] { return point_near(random, 12, 14); };
        const auto slope = point_near(random, 0, 1);
        std::vector<Shape> shapes{
            {shape::Origin{point_near(random, 0, 3)}}, {shape::Sphere{anywhere(), 7}, 0},
            {shape::Sphere{anywhere(), 9}, 2},         {shape::Cylinder{anywhere(), anywhere(), 4}, 3},
            {shape::Box{anywhere(), {9, 5, 7}}, 400},  {shape::UpperSpace{{slope[0], slope[1], slope[2], 5}}, 5}};
        std::ranges::shuffle(shapes, random);
        const Volume split = split_cube(shapes);
        Volume whole = split_cube({});
        draw_shapes(whole, shapes);
        int unlike = 0;
        int invalid = 0;
        for (std::size_t voxel = 0; voxel < split.splits.size(); ++voxel) {
            if (split.splits[voxel].upper == 0) {
                unlike += split.label(voxel) != whole.label(voxel) ? 1 : 0;
            } else {
                const bool is_unit = std::abs(length(normal_from(split, voxel, 0)) - 1) < 1e-4;
                invalid += is_unit && split.splits[voxel].upper != split.label(voxel) ? 0 : 1;
            }
        }
        CHECK(unlike == 0);
        CHECK(invalid == 0);
    }
}
