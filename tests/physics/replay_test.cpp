// Replay sums against the rows of the first run, and against finite differences.
#include <complex>
#include <numbers>

#include "detected_rows.hpp"
#include "vector_algebra.hpp"

using namespace mcxcl;

namespace {

/// Nothing here is 1: the voxel edge, the weights, the indices. The beams differ in flight and in specular loss.
Scene two_layer_scene(std::uint64_t photons) {
    Scene scene = block_scene({12, 10, 6}, {0.05F, 2, 0.6F, 1.4F}, photons);
    scene.media.push_back({0.2F, 3, 0.3F, 1.3F});
    std::fill(byte_labels(scene).begin() + 240, byte_labels(scene).end(), 2);
    scene.voxel_size = 0.5;
    scene.specular = true;
    scene.source.emitters = {{.position = {5, 5, -3}, .weight = 2.5F},
                             {.position = {-2, 5, -6}, .weight = 0.7F, .direction = {4, 0, 3}}};
    scene.detectors = {{{3, 5, 0}, 2.5F}, {{6, 5, 6}, 4}};
    scene.gates.width = 1e-9;
    scene.recording.fields = all_record_fields;
    return scene;
}

/// What a row says of its photon, with the scene's media.
struct Arrival {
    int detector;
    int source;  ///< from 0
    double weight;
    double time;
};

Arrival arrival_of(const DetectedRow& row, const Scene& scene) {
    const auto code = static_cast<int>(row(record_detector));
    Arrival arrival{code % 65536, code / 65536 - 1, row(record_launch_weight), 0};
    const Emitter& emitter = scene.source.emitters.at(arrival.source);
    double optical_path = -emitter.position[2] * length(emitter.direction) / emitter.direction[2];
    for (const std::size_t medium : {1, 2}) {
        const double path = row(record_partial_paths, medium - 1);
        arrival.weight *= std::exp(-scene.media[medium].mua * scene.voxel_size * path);
        optical_path += scene.media[medium].n * path;
    }
    arrival.time = optical_path * scene.voxel_size / light_speed;
    return arrival;
}

Scene replay_of(const Scene& scene, const Result& first, Quantity quantity, int detector = 0) {
    auto stored = std::make_shared<StoredPhotons>();
    for (const auto& row : detected_rows(scene, first)) {
        stored->origins.push_back(scene.origin_of(first.detections.photons[row.index]));
        stored->detectors.push_back(arrival_of(row, scene).detector);
        for (const std::size_t medium : {0, 1}) {
            stored->paths.push_back(static_cast<float>(row(record_partial_paths, medium)));
        }
    }
    Scene replay = scene;
    replay.photons = stored->origins.size();
    replay.seed = 1;  // the stored photons carry their own
    replay.replay = {detector, stored};
    replay.recording.quantity = quantity;
    return replay;
}

/// One photon's term of a replay sum in a medium, from 0.
std::complex<double> term_of(const DetectedRow& row, const Scene& replay, std::size_t medium) {
    const Quantity quantity = replay.recording.quantity;
    const double time = arrival_of(row, replay).time;
    const double amount = quantity == Quantity::mean_momentum ? row(record_momentum, medium)
                          : sums_events(quantity)             ? row(record_scatter_counts, medium)
                                                              : row(record_partial_paths, medium) * replay.voxel_size;
    if (is_phased(quantity)) {
        return (sums_events(quantity) ? amount : -amount) *
               std::polar(1.0, 2 * std::numbers::pi * replay.frequency * time);
    }
    return is_timed(quantity) ? amount * time : amount;
}

/// The output summed over each medium's voxels: medium fastest, then gate, detector, source and part.
std::vector<double> layer_sums(const Scene& replay, const Result& result) {
    const auto values = output_of(replay, result);
    const auto thirds = part_sums(values, 3 * values.size() / replay.volume.voxel_count());
    std::vector<double> sums;
    for (std::size_t third = 0; third < thirds.size(); third += 3) {
        sums.insert(sums.end(), {thirds[third], thirds[third + 1] + thirds[third + 2]});
    }
    return sums;
}

/// The same from the first run's rows.
std::vector<std::complex<double>> row_sums(const Scene& replay, const std::vector<DetectedRow>& rows) {
    const int chosen = replay.replay.value().detector;
    const std::size_t detectors = chosen < 0 ? 2 : 1;
    const std::size_t slab_size = 2 * std::size_t{replay.gates.count};
    std::vector<double> weights(detectors * (replay.source.selection < 0 ? 2 : 1));
    std::vector<std::complex<double>> sums(weights.size() * slab_size);
    for (const auto& row : rows) {
        const Arrival arrival = arrival_of(row, replay);
        const double gate = std::floor((arrival.time - replay.gates.start) / replay.gates.width);
        if (gate >= 0 && gate < replay.gates.count && (chosen <= 0 || chosen == arrival.detector)) {
            const std::size_t slab = (chosen < 0 ? arrival.detector - 1 : 0) +
                                     (replay.source.selection < 0 ? arrival.source * detectors : 0);
            weights.at(slab) += arrival.weight;
            for (const std::size_t medium : {0, 1}) {
                sums[slab * slab_size + 2 * static_cast<std::size_t>(gate) + medium] +=
                    arrival.weight * term_of(row, replay, medium);
            }
        }
    }
    for (std::size_t index = 0; index < sums.size(); ++index) {
        sums[index] /= weights[index / slab_size];
    }
    return sums;
}

void expect_row_sums(const Scene& replay, const std::vector<DetectedRow>& rows) {
    const auto expected = row_sums(replay, rows);
    const auto sums = layer_sums(replay, result_of(replay));
    const bool complex = is_phased(replay.recording.quantity);
    REQUIRE(sums.size() == expected.size() * (complex ? 2 : 1));
    for (std::size_t index = 0; index < expected.size(); ++index) {
        const std::complex sum(sums[index], complex ? sums[expected.size() + index] : 0);
        CAPTURE(index, sum, expected[index]);
        CHECK(std::abs(sum - expected[index]) < 1e-4 * std::abs(expected[index]));
    }
}

/// The weight that the second detector receives from each photon.
SampleMean transmitted_weight(const Scene& scene) {
    const Result result = result_of(scene);
    SampleMean mean;
    for (const auto& row : detected_rows(scene, result)) {
        const Arrival arrival = arrival_of(row, scene);
        mean.add(arrival.detector == 2 ? arrival.weight : 0);
    }
    for (auto photon = result.detections.rows(); photon < scene.photons; ++photon) {
        mean.add(0);
    }
    return mean;
}

}  // namespace

TEST_CASE("Every replayed photon is detected again with the same record") {
    const Scene scene = two_layer_scene(20000);
    const Result first = result_of(scene);
    REQUIRE(first.detections.rows() > 2000);
    const Quantity quantity = GENERATE(Quantity::mean_path, Quantity::mean_scatters);
    const Result again = result_of(replay_of(scene, first, quantity));
    CHECK(again.detections.rows() == first.detections.rows());
    CHECK((again.detections.cells == first.detections.cells));
}

TEST_CASE("Each replay sum over a medium is the weighted mean of the rows") {
    using enum Quantity;
    const Scene scene = two_layer_scene(20000);
    const Result first = result_of(scene);
    const Quantity quantity =
        GENERATE(mean_path, mean_scatters, mean_momentum, timed_path, timed_scatters, phased_path, phased_scatters);
    CAPTURE(quantity);
    Scene replay = replay_of(scene, first, quantity);
    replay.frequency = is_phased(quantity) ? 4e9 : 0;
    expect_row_sums(replay, detected_rows(scene, first));
}

TEST_CASE("A replay keeps detectors, sources and gates of arrival apart, with its own absorption") {
    const Scene scene = two_layer_scene(20000);
    const Result first = result_of(scene);
    const Quantity quantity = GENERATE(Quantity::mean_path, Quantity::phased_scatters);
    const auto [detector, selection] = GENERATE(std::pair(2, 0), std::pair(-1, 0), std::pair(0, -1), std::pair(-1, -1));
    Scene replay = replay_of(scene, first, quantity, detector);
    replay.frequency = is_phased(quantity) ? 4e9 : 0;
    replay.source.selection = selection;
    replay.gates = {2.5e-11, 1.5e-11, 3};  // some photons come earlier, and some later
    replay.media[1].mua = 0.4F;
    replay.media[2].mua = 0;
    CAPTURE(quantity, replay.replay.value().detector, replay.source.selection);
    expect_row_sums(replay, detected_rows(scene, first));
}

TEST_CASE("J is the derivative of a detector's logarithm by absorption") {
    Scene scene = two_layer_scene(20000);
    const Scene replay = replay_of(scene, result_of(scene), Quantity::mean_path, 2);
    const auto paths = layer_sums(replay, result_of(replay));
    const std::size_t medium = GENERATE(1, 2);
    // The paths do not depend on absorption, so the difference has no noise. Its error is of third order in the step.
    scene.media[medium].mua += 0.004F;
    const double darker = transmitted_weight(scene).value();
    scene.media[medium].mua -= 0.008F;
    CHECK_THAT(std::log(transmitted_weight(scene).value() / darker) / 0.008, WithinRel(paths[medium - 1], 2e-4));
}

TEST_CASE("P / mus - J is the derivative of a detector's logarithm by scattering") {
    Scene scene = two_layer_scene(600000);
    const Result first = result_of(scene);
    const auto deep_sum = [&](Quantity quantity) {
        const Scene replay = replay_of(scene, first, quantity, 2);
        return layer_sums(replay, result_of(replay))[1];
    };
    const double slope = deep_sum(Quantity::mean_scatters) / 3 - deep_sum(Quantity::mean_path);
    SampleMean weight;
    SampleMean score;
    for (const auto& row : detected_rows(scene, first)) {
        if (const Arrival arrival = arrival_of(row, scene); arrival.detector == 2) {
            weight.add(arrival.weight);
            score.add(arrival.weight * (row(record_scatter_counts, 1) / 3 - row(record_partial_paths, 1) / 2 - slope));
        }
    }
    scene.media[2].mus = 3.5F;
    const SampleMean more = transmitted_weight(scene);
    scene.media[2].mus = 2.5F;
    const SampleMean less = transmitted_weight(scene);
    const double noise =
        std::hypot(more.noise() / more.value(), less.noise() / less.value(), score.noise() / weight.value());
    // A central difference of a power of mus errs by a third of the squared relative step.
    CHECK_THAT(std::log(more.value() / less.value()), WithinAbs(slope, noise + std::abs(slope) / 108));
    CHECK(noise < 0.2 * std::abs(slope));
}
