// Replay, the frequency domain, adjoint sources, polarised light and split voxels keep the same bytes too.
#include "scene_maker.hpp"
#include "sizes.hpp"

using namespace mcxcl;

namespace {

void split_at_random(Scene& scene, SceneMaker& maker) {
    const auto units = [](float value) { return static_cast<std::int16_t>(value * Split::unit); };
    for (const auto label : byte_labels(scene)) {
        const Vector3 normal{maker.real(-1, 1), maker.real(-1, 1), maker.real(-1, 1)};
        const float length = std::hypot(normal[0], normal[1], normal[2]);
        const auto upper = static_cast<std::uint16_t>(label == 0 || maker.whole(0, 3) == 0 ? label % 3 + 1 : 0);
        scene.volume.splits.push_back(
            {upper,
             {units(normal[0] / length), units(normal[1] / length), units(normal[2] / length)},
             units(maker.real(-0.5F, 0.5F))});
    }
}

/// The features that change paths, and two sources and two detectors.
Scene polarized_and_split(SceneMaker& maker) {
    Scene scene = maker.labelled();
    split_at_random(scene, maker);
    scene.wavelength = 800;
    scene.polarization = Polarization{{{0.05, 1.9}, {0.4, 1.8}, {1.0, 2.0}}, {1, 0.6F, 0, 0.8F}};
    scene.frequency = 3e9;
    scene.source.emitters.push_back({.position = {2, 3, 0}, .param1 = {1}});
    scene.source.selection = -1;
    scene.detectors = {{{2, 2, 0}, 2}, {{4, 4, 0}, 30}};
    scene.faces[2] = {Boundary::fresnel};
    scene.recording.fields = 255;
    return scene;
}

Scene modulated_adjoint(SceneMaker& maker) {
    Scene scene = polarized_and_split(maker);
    scene.source.detector_emitters = 1;
    scene.recording.adjoint = {AdjointKind::mua};
    return scene;
}

Scene rehearsed(SceneMaker& maker) {
    Scene scene = polarized_and_split(maker);
    scene.replay = Replay{.detector = -1};
    scene.recording.quantity = Quantity::phased_scatters;
    return scene;
}

/// The same replay, from the rows of a first run.
Scene with_stored_photons(Scene scene) {
    Scene first = scene;
    first.replay.reset();
    first.recording = {.volume = false, .fields = record_detector | record_partial_paths};
    const PhotonTable rows = result_of(first).detections;
    StoredPhotons stored;
    for (std::size_t row = 0; row < rows.rows(); ++row) {
        stored.origins.push_back(first.origin_of(rows.photons[row]));
        stored.detectors.push_back(static_cast<std::int16_t>(static_cast<int>(cell_value(rows, row, 0))));
        for (std::size_t column = 1; column < rows.columns; ++column) {
            stored.paths.push_back(cell_value(rows, row, column));
        }
    }
    scene.photons = rows.rows();
    scene.replay = Replay{-1, std::make_shared<StoredPhotons>(std::move(stored))};
    return scene;
}

}  // namespace

TEST_CASE("Chunks and threads do not change the results of the optional physics") {
    const unsigned seed = GENERATE(range(40U, 52U));
    CAPTURE(seed);
    SceneMaker maker(seed);
    Scene scene = seed % 3 == 0 ? modulated_adjoint(maker) : rehearsed(maker);
    scene = seed % 3 == 2 ? with_stored_photons(scene) : scene;
    const Result expected = result_of(scene);
    REQUIRE(expected.slab_weights.back().value() > 0);

    const std::uint64_t whole = plan_simulation(shared_context(), scene).host_bytes;
    Context context({.threads = maker.whole(1, 100), .memory = {.buffer_bytes = std::max(whole / 8, 80 * kibibyte)}});
    const Outcome chunked = simulate(context, scene);
    CHECK(chunked.statistics.parked_photons > 0);
    CHECK(chunked.result == expected);
}

TEST_CASE("A rehearsal gives what a replay of stored photons gives") {
    SceneMaker maker(GENERATE(range(60U, 66U)));
    const Scene scene = rehearsed(maker);
    const Result at_once = result_of(scene);
    const Result in_two_steps = result_of(with_stored_photons(scene));
    REQUIRE(at_once.detections.rows() > 0);
    CHECK(at_once.field == in_two_steps.field);
    CHECK(at_once.ledger == in_two_steps.ledger);
    CHECK(at_once.slab_weights == in_two_steps.slab_weights);
    CHECK(at_once.detections.cells == in_two_steps.detections.cells);
}

TEST_CASE("A replay in another scene is refused") {
    SceneMaker maker(70);
    Scene scene = with_stored_photons(rehearsed(maker));
    scene.media[1].mus += 0.1F;
    CHECK_THROWS_AS(result_of(scene), InputError);
}
