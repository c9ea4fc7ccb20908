// Split voxels against ray optics.
#include <numbers>

#include "detected_rows.hpp"
#include "solid.hpp"
#include "split_voxels.hpp"
#include "vector_algebra.hpp"

using namespace mcxcl;

namespace {

/// Medium 1 is air and medium 2 is glass. A square beam shines along z, around the middle of the z = 0 face.
Scene glass_scene(Extent size, std::vector<Shape> shapes, std::uint32_t background, float beam_width) {
    Scene scene = block_scene(size, {}, 100000);
    scene.media.push_back({.n = 1.5F});
    shapes.insert(shapes.begin(), {shape::Grid{size}, background});
    split_voxels(scene.volume, shapes);
    scene.source.type = "planar";
    Emitter& beam = scene.source.emitters[0];
    beam.position = difference(beam.position, {beam_width / 2, beam_width / 2, 0});
    beam.param1 = {beam_width, 0, 0, 0};
    beam.param2 = {0, beam_width, 0, 0};
    detect_everything(scene);
    return scene;
}

double reflectance_of_glass(double outside_cosine, double inside_cosine) {
    const auto squared = [](double a, double b) { return std::pow((a - b) / (a + b), 2); };
    return (squared(outside_cosine, 1.5 * inside_cosine) + squared(1.5 * outside_cosine, inside_cosine)) / 2;
}

/// Where the rays of a square beam come closest to the axis behind a glass ball, from its centre, by least squares.
double ball_focus(double radius, double beam_width) {
    double moment = 0;
    double total = 0;
    for (int row = 0; row < 100; ++row) {
        for (int column = 0; column < 100; ++column) {
            const double height = std::hypot(row + 0.5, column + 0.5) * beam_width / 200;
            const double turn = 2 * (std::asin(height / radius) - std::asin(height / radius / 1.5));
            moment += std::pow(std::tan(turn), 2) * height / std::sin(turn);
            total += std::pow(std::tan(turn), 2);
        }
    }
    return moment / total;
}

/// Diffuse light on one face of a cube, which for a ball in its middle is as good as on all six.
Scene diffusely_lit_ball(std::uint32_t side, float radius, std::uint32_t background, Medium medium) {
    const auto width = static_cast<float>(side);
    Scene scene = glass_scene({side, side, side}, {{shape::Sphere{{width / 2, width / 2, width / 2}, radius}, 2}},
                              background, width);
    scene.media[2] = medium;
    scene.source.emitters[0].focal_length = -INFINITY;
    scene.photons = 300000;
    return scene;
}

SampleMean mean_path_in(const Scene& scene, const Result& result, std::size_t medium) {
    REQUIRE(result.detections.rows() == scene.photons);
    SampleMean path;
    for (const auto& row : detected_rows(scene, result)) {
        path.add(row(record_partial_paths, medium - 1));
    }
    return path;
}

}  // namespace

TEST_CASE("A tilted glass plate reflects as Fresnel says and refracts as Snell says") {
    const Vector3 tilt = GENERATE(Vector3{0, 0, 1}, Vector3{1, 0, 1}, Vector3{-1, 0, 1}, Vector3{0, 1, 2},
                                  Vector3{0.5F, -0.3F, 0.8F}, Vector3{-1, 1, 1}, Vector3{1, 1, 1}, Vector3{-1, -2, 3});
    const std::uint32_t around = GENERATE(1, 0);
    // A thin beam runs along the edges of voxels, and so meets the plate where planes join, even at their corners.
    const auto beam_case = GENERATE(std::pair(3.0F, 12.3F), std::pair(0.0F, 12.3F), std::pair(0.0F, 12.0F));
    const float width = beam_case.first;
    const float height = beam_case.second;
    CAPTURE(tilt, around, width, height);
    const auto normal = scaled<double>({tilt[0], tilt[1], tilt[2]}, 1.0 / length(tilt));
    const auto face = [&](float depth) {
        return shape::UpperSpace{{tilt[0], tilt[1], tilt[2], dot(tilt, {20, 20, height}) + depth * length(tilt)}};
    };
    Scene scene = glass_scene({40, 40, 30}, {{face(0), 2}, {face(4), around}}, around, width);
    scene.specular = true;
    scene.photons = 50000;
    const Result result = result_of(scene);

    const Double3 beam{0, 0, 1};
    const double inside_cosine = std::sqrt(1 - (1 - normal[2] * normal[2]) / 2.25);
    const double reflectance = reflectance_of_glass(normal[2], inside_cosine);
    const auto refracted = difference(scaled(beam, 1 / 1.5), scaled(normal, normal[2] / 1.5 - inside_cosine));
    const auto mirrored = difference(beam, scaled(normal, 2 * normal[2]));
    // By how often they crossed the glass: the photons that have the path and the direction that they should.
    std::array<double, 3> shares{};
    std::array<SampleMean, 2> shifts;
    for (const auto& row : detected_rows(scene, result)) {
        const double crossings = row(record_partial_paths, 1) * inside_cosine / 4;
        const auto order = static_cast<std::size_t>(std::lround(crossings));
        if (order < 3 && std::abs(crossings - static_cast<double>(order)) < 1e-3 &&
            length(difference(row.vector(record_exit_direction), order == 1 ? beam : mirrored)) < 1e-3) {
            shares[order] += row(record_launch_weight) / static_cast<double>(scene.photons);
            for (std::size_t axis = 0; axis < 2 && order == 1; ++axis) {
                shifts[axis].add(row(record_exit_position, axis) - 20);
            }
        }
    }
    // From label 0, the first reflection is a loss of weight.
    CHECK_THAT(result.energies().launched / 50000, WithinRel(around == 0 ? 1 - reflectance : 1, 1e-4));
    CHECK_THAT(shares[0], within_noise(around == 0 ? 0 : reflectance, scene.photons));
    CHECK_THAT(shares[1], within_noise(std::pow(1 - reflectance, 2), scene.photons));
    CHECK_THAT(shares[2], within_noise(std::pow(1 - reflectance, 2) * reflectance, scene.photons));
    for (std::size_t axis = 0; axis < 2; ++axis) {
        CHECK_THAT(shifts[axis].value(), WithinAbs(refracted[axis] * 4 / inside_cosine, shifts[axis].noise() + 2e-3));
    }
}

TEST_CASE("A ball lens focuses where ray optics says") {
    const std::uint32_t around = GENERATE(1, 0);
    Scene scene = glass_scene({64, 64, 66}, {{shape::Sphere{{32, 32, 32.4F}, 30}, 2}}, around, 16);
    scene.specular = true;
    const Result result = result_of(scene);
    // In the plane through the centre a ray is at r with the slope s, and z further on at r + z s.
    double offsets = 0;
    double products = 0;
    double slopes = 0;
    double rays = 0;
    for (const auto& row : detected_rows(scene, result)) {
        const auto direction = row.vector(record_exit_direction);
        if (direction[2] > 0.9 && std::abs(row(record_partial_paths, 1) - 60) < 5) {
            const auto position = difference(row.vector(record_exit_position), {32, 32, 32.4});
            const Double3 slope{direction[0] / direction[2], direction[1] / direction[2], 0};
            const auto offset = difference({position[0], position[1], 0}, scaled(slope, position[2]));
            offsets += dot(offset, offset);
            products += dot(offset, slope);
            slopes += dot(slope, slope);
            ++rays;
        }
    }
    // Facets err in slope by 0.4 / 30, which blurs the focus by half a voxel and draws it 0.5 % nearer.
    // The beam enters 6.5 from the axis, as a root mean square.
    CHECK_THAT(-products / slopes, WithinRel(ball_focus(30, 16), 0.01));
    CHECK(std::sqrt((offsets - products * products / slopes) / rays) < 0.6);
    CHECK(rays > 0.9 * 100000);
}

TEST_CASE("Under even diffuse light the mean path in a ball is 4 V n^2 / S, whatever the scattering") {
    const Medium medium = GENERATE(Medium{0, 0.5F, 0, 1.4F}, Medium{0, 3, 0.8F, 1.1F}, Medium{0, 1, 0.5F, 0.8F});
    CAPTURE(medium.n);
    const Scene scene = diffusely_lit_ball(10, 4.3F, 1, medium);
    const Result result = result_of(scene);
    // S is the lit surface, which is the cube's.
    const double volume = 4 * std::numbers::pi * std::pow(4.3, 3) / 3;
    const SampleMean in_air = mean_path_in(scene, result, 1);
    const SampleMean in_ball = mean_path_in(scene, result, 2);
    CHECK_THAT(in_air.value(), WithinAbs(4 * (1000 - volume) / 600, in_air.noise()));
    CHECK_THAT(in_ball.value(), WithinAbs(4 * volume * medium.n * medium.n / 600, in_ball.noise()));
    CHECK_THAT(part_sums(output_of(scene, result), 1)[0], WithinRel(in_air.value() + in_ball.value(), 1e-4));
}

TEST_CASE("The mean path in a ball with nothing around it is 4 R / 3") {
    const Scene scene = diffusely_lit_ball(18, 8.2F, 0, {0, 0.5F, 0.3F, 1});
    const SampleMean path = mean_path_in(scene, result_of(scene), 2);
    // The facets' corners stand out by up to 1 / (2 R), which adds less than 1 / (2 R^2) to the area that light meets.
    CHECK_THAT(path.value(), WithinAbs(4 * 8.2 / 3, path.noise() + 4 / (6 * 8.2)));
}

TEST_CASE("Planes between equal media change nothing beyond noise") {
    Scene scene = glass_scene(
        {8, 8, 8}, {{shape::Sphere{{4, 4.2F, 3}, 2.6F}, 2}, {shape::Cylinder{{0, 1, 2}, {8, 6, 7}, 1}, 2}}, 1, 4);
    scene.media[1] = scene.media[2] = {0.1F, 2, 0.7F, 1.37F};
    scene.recording.quantity = Quantity::energy;
    const auto split = part_sums(output_of(scene, result_of(scene)), 64);
    scene.volume.splits.clear();
    ++scene.seed;
    const auto whole = part_sums(output_of(scene, result_of(scene)), 64);
    for (std::size_t row = 0; row < whole.size(); ++row) {
        // Both runs are noisy.
        CHECK_THAT(split[row], within_noise(whole[row], scene.photons / 2));
    }
}

TEST_CASE("A thin beam along the edges of voxels is turned by a ball as any other is") {
    Scene scene = glass_scene({44, 44, 44}, {{shape::Sphere{{22, 22, 22}, 20}, 2}}, 1, 0);
    scene.photons = 200;
    for (int x = -14; x <= 14; ++x) {
        for (int y = -11; y <= 11; ++y) {
            scene.source.emitters[0].position = {22.0F + x, 22.0F + y, 0};
            const Result result = result_of(scene);
            const double height = std::hypot(x, y);
            const double turn = 2 * (std::asin(height / 20) - std::asin(height / 30));
            const double inward = height > 0 ? -std::sin(turn) / height : 0;
            const Double3 expected{x * inward, y * inward, std::cos(turn)};
            // A facet's edge errs in slope by up to 0.7 / 20. A step would turn the beam by far more.
            const auto turned = std::ranges::count_if(detected_rows(scene, result), [&](const DetectedRow& row) {
                return length(difference(row.vector(record_exit_direction), expected)) < 0.1;
            });
            CAPTURE(x, y);
            CHECK(turned > 120);  // at least 0.8 of the photons pass both surfaces
        }
    }
}
