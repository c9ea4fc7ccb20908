// Each source type against the moments of its definition. A clear block shows where a photon started and how it flew.
#include <numbers>

#include "simulated_scenes.hpp"

using namespace mcxcl;

namespace {

struct Launch {
    double x, y, z;  ///< from the emitter's position
    double along_x, along_z;
    double weight;
};

struct Moment {
    double (*of)(const Launch&);
    double mean;
};

struct SourceCase {
    std::string type;
    Emitter emitter;
    std::vector<Moment> moments;
    std::vector<float> patterns{};
};

std::vector<Launch> launches_of(const SourceCase& source) {
    constexpr float centre = 20;
    Scene scene = block_scene({40, 40, 40}, {0, 0, 1, 1}, 20000);
    scene.source = {.type = source.type, .emitters = {source.emitter}, .patterns = source.patterns};
    scene.source.emitters[0].position = {centre, centre, centre};
    scene.gates.width = 1 / light_speed;
    scene.recording = {.volume = false, .trajectory_points = 2 * scene.photons};
    const PhotonTable points = result_of(scene).trajectories;
    std::vector<Launch> launches;
    for (std::size_t row = 0; row < points.rows(); row += 2) {
        const auto start = [&](std::size_t column) { return cell_value(points, row, column); };
        launches.push_back({start(1) - centre, start(2) - centre, start(3) - centre,
                            cell_value(points, row + 1, 1) - start(1), cell_value(points, row + 1, 3) - start(3),
                            start(4)});
    }
    return launches;
}

double mean_x(const Launch& launch) {
    return launch.x;
}
double mean_y(const Launch& launch) {
    return launch.y;
}
double square_radius(const Launch& launch) {
    return launch.x * launch.x + launch.y * launch.y;
}
double cosine(const Launch& launch) {
    return launch.along_z;
}
double square_cosine(const Launch& launch) {
    return launch.along_z * launch.along_z;
}
double square_angle(const Launch& launch) {
    return std::pow(std::acos(std::min(launch.along_z, 1.0)), 2);
}
double square_slope(const Launch& launch) {
    return std::pow(launch.along_x / launch.along_z, 2);
}
double weighted_x(const Launch& launch) {
    return launch.weight * launch.x;
}
double weighted_xy(const Launch& launch) {
    return launch.weight * launch.x * launch.y;
}
double square_miss(const Launch& launch) {
    return std::pow(launch.x + 10 * launch.along_x / launch.along_z, 2);
}

constexpr double pi = std::numbers::pi;

}  // namespace

TEST_CASE("Sources sample what their definitions say") {
    const SourceCase source = GENERATE(values<SourceCase>({
        {"isotropic", {}, {{cosine, 0}, {square_cosine, 1.0 / 3}}},
        {"cone", {.param1 = {1}}, {{cosine, (1 + std::cos(1.0)) / 2}}},
        {"cone", {.param1 = {1, 1}}, {{cosine, std::sin(1.0)}}},
        {"arcsine", {}, {{cosine, 0}, {square_cosine, 0.5}}},
        {"zgaussian", {.param1 = {0.3F}}, {{square_angle, 0.09 * 2 / 3}}},
        {"gaussian", {.param1 = {3}}, {{square_radius, 4.5}, {cosine, 1}}},
        {"gaussian",
         {.focal_length = 10, .param1 = {1, 0.5F}},
         {{square_radius, (1 + 25 / pi / pi) / 2}, {square_miss, 0}}},
        {"hyperboloid", {.param1 = {2, 10, 5}}, {{square_radius, 10}, {square_miss, 1}}},
        {"disk", {.param1 = {4, 2}}, {{square_radius, 10}, {mean_x, 0}}},
        {"disk", {.focal_length = -INFINITY, .param1 = {4}}, {{cosine, 2.0 / 3}}},
        {"disk", {.focal_length = NAN, .param1 = {4}}, {{square_cosine, 1.0 / 3}}},
        {"ring", {.param1 = {3, 3, 0, static_cast<float>(pi)}}, {{mean_y, 6 / pi}, {mean_x, 0}}},
        {"planar", {.param1 = {4, 0, 0}, .param2 = {2, 6, 0}}, {{mean_x, 3}, {mean_y, 3}}},
        {"pencilarray", {.param1 = {4, 0, 0, 3}, .param2 = {0, 6, 0, 1}}, {{square_radius, 20.0 / 3}}},
        {"pattern", {.param1 = {4, 0, 0, 2}, .param2 = {0, 2, 0, 2}}, {{weighted_x, 7.0 / 3}}, {0, 3, 1, -1}},
        {"pattern3d", {.param1 = {2, 1, 2}}, {{weighted_x, 11.0 / 4}}, {1, 2, 3, 4}},
        {"fourier", {.param1 = {4, 0, 0, 1.25F}, .param2 = {0, 4, 0, 0.5F}}, {{weighted_x, 1 + 0.5 / pi}}},
        {"fourierx",
         {.param1 = {4, 0, 0, 2}, .param2 = {1, 0, 0.25F, 0.5F}},
         {{weighted_x, 1 + 0.5 / pi}, {mean_y, 1}}},
        {"fourierx2d", {.param1 = {4, 0, 0, 4}, .param2 = {1, 1, 0, 0}}, {{weighted_xy, 2 + 2 / pi / pi}}},
        {"line", {.param1 = {4, 0, 0}}, {{mean_x, 2}, {square_cosine, 0.5}}},
        {"line", {.param1 = {4, 0, 0}, .param2 = {1}}, {{cosine, std::sin(1.0)}}},
        {"slit", {.param1 = {4, 0, 0}, .param2 = {0.1F, 0.2F}}, {{mean_x, 2}, {square_slope, 0.04}}},
    }));
    CAPTURE(source.type, source.emitter.focal_length);
    const auto launches = launches_of(source);
    REQUIRE(launches.size() == 20000);
    for (const Moment& moment : source.moments) {
        double sum = 0;
        double squares = 0;
        for (const Launch& launch : launches) {
            sum += moment.of(launch) / 20000;
            squares += std::pow(moment.of(launch), 2) / 20000;
        }
        // The floor is for moments with no noise, where only the rounding of positions is left.
        const double deviation = std::max(std::sqrt(std::abs(squares - sum * sum)), 1e-3);
        CHECK_THAT(sum, within_noise(moment.mean, deviation, 20000));
    }
}

TEST_CASE("Shared patterns give the fields of the single patterns") {
    Scene scene = block_scene({2, 1, 1}, {0.5F, 0, 1, 1}, 40000);
    scene.source = {.type = "pattern",
                    .emitters = {{.param1 = {2, 0, 0, 2}, .param2 = {0, 1, 0, 1}}},
                    .pattern_count = 2,
                    .patterns = {10, 0, 30, 0.001F}};
    scene.recording.quantity = Quantity::energy;
    const Result result = result_of(scene);
    const auto values = output_of(scene, result);
    const double absorbed = -std::expm1(-0.5);
    const std::array shares{0.25, 0.0, 0.75, 1.0};
    for (std::size_t index = 0; index < shares.size(); ++index) {
        CHECK_THAT(values[index] / absorbed, within_noise(shares.at(index), shares.at(index), scene.photons));
    }
    const auto energies = pattern_energies(scene, result);
    CHECK_THAT(energies[0].launched, WithinRel(40000.0 * 20));
    CHECK_THAT(energies[0].absorbed / energies[0].launched, WithinRel(double{values[0]} + values[2], 1e-5));
}

TEST_CASE("A source that misses is an error, however it misses") {
    Scene scene = block_scene({8, 8, 8}, {0.1F, 1, 0, 1}, 100);
    scene.source.type = GENERATE("pencil", "disk");
    scene.source.emitters[0].param1 = {1};
    if (GENERATE(false, true)) {
        scene.source.emitters[0].position = {-5, 4, 0};
    } else {
        std::fill(byte_labels(scene).begin() + 1, byte_labels(scene).end(), 0);
    }
    CHECK_THROWS_WITH(result_of(scene), mentions("puts no light into the tissue"));
}

TEST_CASE("A source that often misses keeps its share of the photons") {
    Scene scene = block_scene({8, 8, 2}, {0.5F, 0, 1, 1}, 20000);
    const Emitter whole{.position = {0, 0, -1}, .param1 = {8, 0, 0}, .param2 = {0, 8, 0}};
    scene.source = {.type = "planar", .emitters = {whole, whole}, .selection = -1};
    scene.source.emitters[1].position[0] = 6;
    scene.recording.quantity = Quantity::energy;
    for (const double absorbed : part_sums(output_of(scene, result_of(scene)), 2)) {
        CHECK_THAT(absorbed / -std::expm1(-1.0), within_noise(1, 1, scene.photons));
    }
    scene.source.emitters[1].position[0] = 9;
    CHECK_THROWS_WITH(result_of(scene), mentions("source 2 (planar) puts no light"));
}

TEST_CASE("A source that misses across chunks is an error too") {
    Scene scene = block_scene({2, 2, 3000}, {0.5F, 0, 1, 1}, 5000);
    std::fill(byte_labels(scene).begin() + 1, byte_labels(scene).end(), 0);
    scene.source = {.type = "planar", .emitters = {{.position = {1, 1, 0}, .param1 = {1, 0, 0}, .param2 = {0, 1, 0}}}};
    scene.source.emitters[0].direction = {0.001F, 0, 1};
    Context context({.memory = {.total_bytes = 200000}});
    REQUIRE(plan_simulation(context, scene).chunk.shape[2] < 3000);
    CHECK_THROWS_WITH(simulate(context, scene), mentions("puts no light into the tissue"));
}
