// Scenes whose answers are known in closed form.
#include <algorithm>

#include "simulated_scenes.hpp"

using namespace mcxcl;

namespace {

/// The millimetres that light covers in a medium of index n, as a time.
double time_for(double length, double n) {
    return length * n / light_speed;
}

Scene endless_medium(Medium medium, double length, std::uint64_t photons) {
    Scene scene = block_scene({5, 4, 3}, medium, photons);
    scene.source.emitters[0].position = {2.5F, 2.5F, 1.5F};
    set_boundaries(scene, Boundary::mirror, {0, 3, 2, 5});
    set_boundaries(scene, Boundary::cyclic, {1, 4});
    scene.gates.width = time_for(length, medium.n);
    return scene;
}

/// Runs the scene, and returns where each photon's trajectory ends and how many points it has.
std::vector<std::pair<Vector3, int>> trajectory_ends(Scene scene) {
    scene.recording.volume = false;
    scene.recording.trajectory_points = 10'000'000;
    const PhotonTable points = result_of(scene).trajectories;
    std::vector<std::pair<Vector3, int>> ends(scene.photons);
    for (std::size_t row = 0; row < points.rows(); ++row) {
        auto& [position, count] = ends.at(points.row(row)[0] - 1);
        position = {cell_value(points, row, 1), cell_value(points, row, 2), cell_value(points, row, 3)};
        ++count;
    }
    return ends;
}

}  // namespace

TEST_CASE("A beam follows Beer and Lambert over twelve decades, and with next to no absorption") {
    const double mua = GENERATE(0.0, 1e-7, 0.01, 1.4);
    Scene scene = block_scene({3, 3, 40}, {static_cast<float>(mua), 0, 1, 1}, 1000);
    scene.voxel_size = 0.5;
    const auto planes = part_sums(output_of(scene, result_of(scene)), 40);
    for (std::size_t plane = 0; plane < planes.size(); ++plane) {
        const double depth = 0.5 * mua;
        const double mean =
            std::exp(-depth * static_cast<double>(plane)) * (mua == 0 ? 1 : -std::expm1(-depth) / depth);
        REQUIRE_THAT(planes[plane] * 0.25, WithinRel(mean, 2e-4));
    }
}

TEST_CASE("An oblique beam's path is the chord, however long") {
    Scene scene = block_scene({300, 3, 400}, {0.002F, 0, 1, 1}, 100);
    scene.source.emitters[0] = {.position = {-3, 1.5F, -4.001F}, .direction = {3, 0, 4}};
    scene.gates.width = 1e-8;
    const Result result = result_of(scene);
    CHECK_THAT(result.energies().escaped / 100, WithinRel(std::exp(-1.0), 1e-5));
    CHECK_THAT(part_sums(output_of(scene, result), 1)[0], WithinRel((1 - std::exp(-1.0)) / 0.002, 1e-5));
}

TEST_CASE("In an endless medium each gate holds exactly its share, whatever the scattering") {
    const auto [mus, gate_length] = GENERATE(std::pair(0.0F, 30.0), std::pair(2.0F, 30.0), std::pair(300.0F, 0.07));
    const double mua = 3 / gate_length;
    Scene scene = endless_medium({static_cast<float>(mua), mus, 0.5F, 1.4F}, gate_length, 2000);
    scene.gates.start = 0.5 * scene.gates.width;
    scene.gates.count = 8;
    const Result result = result_of(scene);
    const auto gates = part_sums(output_of(scene, result), 8);
    for (std::size_t gate = 0; gate < gates.size(); ++gate) {
        const double start = std::exp(-3 * (static_cast<double>(gate) + 0.5));
        REQUIRE_THAT(gates[gate], WithinRel(start * (1 - std::exp(-3.0)) / mua, 5e-4));
    }
    CHECK_THAT(result.energies().absorbed / 2000, WithinRel(1.0, 1e-5));
}

TEST_CASE("The clock keeps time over a million short legs") {
    Scene scene = endless_medium({1e-6F, 0, 1, 1}, 3e6, 1);
    scene.source.emitters[0].direction = {0.1F, 0.2F, 1};
    const Result result = result_of(scene);
    CHECK_THAT(part_sums(output_of(scene, result), 1)[0], WithinRel(-std::expm1(-3.0) / 1e-6, 2e-4));
}

TEST_CASE("The flight before entry takes its time, unless asked not to") {
    Scene scene = block_scene({3, 3, 100}, {0, 0, 1, 1}, 10);
    std::fill_n(byte_labels(scene).begin(), 9 * 80, 0);
    scene.source.emitters[0].position[2] = -10.25F;
    scene.gates = {0, time_for(5, 1), 20};
    CHECK_THAT(part_sums(output_of(scene, result_of(scene)), 20)[18], WithinAbs(4.75, 1e-4));
    scene.time_before_entry = false;
    CHECK_THAT(part_sums(output_of(scene, result_of(scene)), 20)[0], WithinAbs(5, 1e-4));
}

TEST_CASE("Photons spread as the moments of the transport equation say") {
    Scene scene = block_scene({22, 22, 22}, {0.3F, 1, 0.8F, 1}, 40000);
    scene.source.emitters[0].position = {11, 11, 11};
    scene.gates.width = time_for(10, 1);
    double depth = 0;
    double square = 0;
    double events = 0;
    for (const auto& [position, points] : trajectory_ends(scene)) {
        depth += (position[2] - 11) / 40000;
        square += std::pow(std::hypot(position[0] - 11, position[1] - 11, position[2] - 11), 2) / 40000;
        events += (points - 2) / 40000.0;
    }
    // No photon is farther than 10 from the source, which bounds the deviations.
    CHECK_THAT(depth, within_noise(4.32332, 7, 40000));
    CHECK_THAT(square, within_noise(56.7668, 50, 40000));
    CHECK_THAT(events, within_noise(10, std::sqrt(10.0), 40000));
}

TEST_CASE("After its last anisotropic event a photon scatters at the reduced rate") {
    Scene scene = endless_medium({0, 10, 0.9F, 1}, 20, 20000);
    scene.isotropic_after = 5;
    double events = 0;
    for (const auto& end : trajectory_ends(scene)) {
        events += (end.second - 2) / 20000.0;
    }
    // Five events take 0.5 mm on average, and the remaining 19.5 mm have one each.
    CHECK_THAT(events, within_noise(24.5, 4.5, 20000));
}

TEST_CASE("Under even diffuse light the mean path is 4 V / S, whatever the scattering") {
    Scene scene = block_scene({6, 6, 6}, {0, GENERATE(0.3F, 3.0F), 0.6F, 1}, 200000);
    scene.source.type = "planar";
    scene.source.emitters[0] = {.focal_length = -INFINITY, .param1 = {6, 0, 0, 0}, .param2 = {0, 6, 0, 0}};
    scene.recording.fields = record_scatter_counts | record_partial_paths | record_momentum;
    for (Face& face : scene.faces) {
        face.detects = true;
    }
    const Result result = result_of(scene);
    REQUIRE(result.detections.rows() == scene.photons);
    std::array<double, 3> means{};
    for (std::size_t row = 0; row < scene.photons; ++row) {
        means[0] += result.detections.row(row)[0] / 200000.0;
        means[1] += cell_value(result.detections, row, 1) / 200000;
        means[2] += cell_value(result.detections, row, 2) / 200000;
    }
    // The paths' own deviation is below 5.
    CHECK_THAT(means[1], within_noise(4, 5, scene.photons));
    CHECK_THAT(part_sums(output_of(scene, result), 1)[0], WithinRel(means[1], 1e-5));
    CHECK_THAT(means[0], within_noise(scene.media[1].mus * means[1], std::sqrt(means[0]), scene.photons));
    CHECK_THAT(means[2], within_noise(0.4 * means[0], std::sqrt(means[0]), scene.photons));
}

TEST_CASE("Each of hundreds of media absorbs its own share and records its own path") {
    Scene scene = block_scene({1, 1, 300}, {}, 50);
    std::vector<std::uint16_t> labels(300);
    std::iota(labels.begin(), labels.end(), 1);
    scene.volume.labels = labels;
    scene.media.resize(301, {0.01F, 0, 1, 1});
    scene.media[1] = scene.media[2];
    scene.detectors = {{{0.5F, 0.5F, 300}, 0.1F}};
    const Result result = result_of(scene);
    REQUIRE(result.detections.rows() == 50);
    const auto absorbed = result.medium_energies();
    for (std::size_t label = 1; label <= 300; ++label) {
        const double expected = -std::expm1(-0.01) * std::exp(-0.01 * static_cast<double>(label - 1));
        REQUIRE_THAT(absorbed[label] / 50, WithinRel(expected, 1e-4));
        REQUIRE_THAT(cell_value(result.detections, 49, label), WithinAbs(1, 1e-4));
    }
}

TEST_CASE("Light that enters label 0 is stored there, negated") {
    Scene scene = block_scene({3, 3, 6}, {0.2F, 0, 1, 1}, 100);
    std::fill(byte_labels(scene).begin() + 45, byte_labels(scene).end(), 0);
    scene.recording.reflectance = true;
    scene.recording.quantity = Quantity::path_length;
    const auto planes = part_sums(output_of(scene, result_of(scene)), 6);
    CHECK_THAT(planes[2], WithinRel(std::exp(-0.4), 1e-5));
    CHECK_THAT(planes[5], WithinRel(-std::exp(-1.0), 1e-5));
}

TEST_CASE("A photon that can never end is an error, not a hang") {
    Scene scene = block_scene({500, 50, 50}, {0, 0, 1, 2}, 1);
    scene.source.emitters[0] = {.position = {9, 9, 9}, .direction = {1, 1.1F, 1.2F}};
    scene.recording.volume = false;
    scene.gates.width = 1;
    CHECK_THROWS_WITH(result_of(scene), mentions("trapped"));
}
