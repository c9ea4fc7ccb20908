#include <limits>

#include "testing.hpp"
#include "validation.hpp"

namespace mcxcl {

namespace {

using SceneChange = void (*)(Scene&);

Scene changed_scene(std::initializer_list<SceneChange> changes) {
    Scene scene{.volume = {{4, 4, 4}, std::vector<std::uint8_t>(64, 1)},
                .media = {{}, {0.1F, 1, 0.9F, 1.4F}},
                .wavelength = 800,
                .detectors = {{{2, 2, 0}, 1}},
                .photons = 2};
    for (const auto change : changes) {
        change(scene);
    }
    return scene;
}

Warnings check_changed(std::initializer_list<SceneChange> changes) {
    return validate(changed_scene(changes), std::vector<std::string>{"pencil", "pattern"});
}

void ask_replay(Scene& scene) {
    scene.replay.emplace();
}

void ask_replay_sum(Scene& scene) {
    ask_replay(scene);
    scene.recording.quantity = Quantity::mean_path;
}

void ask_frequency(Scene& scene) {
    scene.frequency = 1e8;
}

void ask_adjoint(Scene& scene) {
    scene.source.emitters.push_back({.param1 = {1}});
    scene.source.detector_emitters = 1;
    scene.source.selection = -1;
    scene.recording.quantity = Quantity::fluence;
    scene.recording.adjoint = {AdjointKind::mua};
}

void ask_correlation(Scene& scene) {
    scene.recording.correlation = {{1e-6}, {1e-5}};
}

void ask_polarization(Scene& scene) {
    scene.polarization = {{{1, 1.6}}};
}

void ask_splits(Scene& scene) {
    scene.volume.splits.resize(64);
    scene.volume.splits[5] = {1, {0, 0, Split::unit}};
}

void give_voxel_index(Scene& scene) {
    scene.volume.n.assign(64, 1.3F);
}

void give_mixtures(Scene& scene) {
    scene.volume.mixtures.resize(64);
}

void share_patterns(Scene& scene) {
    scene.source.pattern_count = 2;
}

void ask_reflectance(Scene& scene) {
    scene.recording.reflectance = true;
}

void ask_watts(Scene& scene) {
    scene.recording.power = 1;
}

void ask_lengths(Scene& scene) {
    scene.recording.quantity = Quantity::path_length;
}

void flatten(Scene& scene) {
    scene.volume.size = {1, 8, 8};
}

void store_photons(Scene& scene, std::vector<int> detectors, std::vector<float> paths) {
    scene.replay->stored =
        std::make_shared<StoredPhotons>(StoredPhotons{{{}, {}}, std::move(detectors), std::move(paths)});
}

struct Refusal {
    SceneChange feature;
    SceneChange spoil;
    const char* message;
};

}  // namespace

TEST_CASE("features that go together are valid") {
    CHECK(check_changed({ask_replay_sum, ask_frequency, ask_polarization, ask_splits}).empty());
    CHECK(check_changed({ask_adjoint, ask_frequency, give_voxel_index}).empty());
    CHECK(check_changed({ask_correlation, ask_frequency, ask_reflectance, give_mixtures}).empty());
    CHECK(check_changed({ask_replay, ask_watts, [](Scene& s) { store_photons(s, {1, 1}, {0, 2}); }}).empty());
}

TEST_CASE("what a feature cannot go with, or do without, is refused by name") {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    const std::vector<Refusal> refusals{
        {ask_replay, give_voxel_index, "per-voxel media, but mcx-cl does not support replay"},
        {ask_replay, give_mixtures, "mixtures"},
        {ask_replay, share_patterns, "shared patterns"},
        {ask_replay, ask_lengths, "path lengths"},
        {ask_replay, ask_correlation, "g1"},
        {ask_replay, ask_adjoint, "adjoint"},
        {ask_replay, [](Scene& s) { s.recording.stop_after_detections = 5; }, "DoPartialPath"},
        {ask_replay, [](Scene& s) { s.roulette_weight = 0.1F; }, "roulette"},
        {ask_replay, [](Scene& s) { s.detectors.clear(); }, "replay needs a detector"},
        {ask_replay, [](Scene& s) { s.replay->detector = 2; }, "ReplayDet is 2"},
        {ask_replay,
         [](Scene& s) {
             store_photons(s, {1, 2}, {1, 1});
         },
         "photon of detector 2"},
        {ask_replay,
         [](Scene& s) {
             store_photons(s, {1, -1}, {1, 1});
         },
         "photon of a detecting face"},
        {ask_replay,
         [](Scene& s) {
             store_photons(s, {1, 1}, {1});
         },
         "1 partial paths"},
        {ask_replay,
         [](Scene& s) {
             store_photons(s, {1, 1}, {1, -1});
         },
         "no length"},
        {ask_replay_sum, [](Scene& s) { s.replay.reset(); }, "needs the seeds"},
        {ask_replay_sum, ask_reflectance, "reflectance"},
        {ask_replay_sum, ask_watts, "watts"},
        {ask_frequency, ask_lengths, "the frequency domain"},
        {ask_frequency, ask_watts, "watts"},
        {ask_frequency, [](Scene& s) { s.recording.quantity = Quantity::energy; }, "energy"},
        {ask_frequency, [](Scene& s) { s.frequency = nan; }, "Frequency is nan"},
        {ask_adjoint, ask_reflectance, "reflectance"},
        {ask_adjoint, ask_watts, "watts"},
        {ask_adjoint, share_patterns, "shared patterns"},
        {ask_adjoint, [](Scene& s) { s.source.selection = 1; }, "Source.ID"},
        {ask_adjoint, [](Scene& s) { s.source.detector_emitters = 0; }, "detectors that emit"},
        {ask_adjoint, [](Scene& s) { s.source.detector_emitters = 2; }, "has no row"},
        {ask_adjoint, [](Scene& s) { s.source.emitters[1].direction = {}; }, "Optode.Detector[0].Dir"},
        {ask_correlation, give_voxel_index, "per-voxel n"},
        {ask_correlation, [](Scene& s) { s.wavelength = 0; }, "WaveLength is missing"},
        {ask_correlation,
         [](Scene& s) {
             s.recording.correlation->brownian = {1, 1};
         },
         "has 2 entries"},
        {ask_correlation, [](Scene& s) { s.recording.correlation->brownian = {-1}; }, "Brownian is -1"},
        {ask_correlation, [](Scene& s) { s.recording.correlation->lags = {nan}; }, "Lags is nan"},
        {ask_correlation, [](Scene& s) { s.recording.correlation->lags.clear(); }, "length of Session.Lags"},
        {ask_polarization, flatten, "2-D"},
        {ask_polarization, give_voxel_index, "per-voxel media"},
        {ask_polarization, give_mixtures, "mixtures"},
        {ask_polarization, [](Scene& s) { s.phase_table = {0}; }, "phase table"},
        {ask_polarization, [](Scene& s) { s.isotropic_after = 9; }, "GScatter"},
        {ask_polarization, [](Scene& s) { s.polarization->suspensions.clear(); }, "has 0 entries"},
        {ask_polarization, [](Scene& s) { s.polarization->suspensions[0].radius = 2000; }, "size parameter"},
        {ask_polarization, [](Scene& s) { s.polarization->suspensions[0].radius = 0; }, "size parameter"},
        {ask_polarization, [](Scene& s) { s.polarization->suspensions[0].index = 1.4; }, "differ from nmed"},
        {ask_polarization,
         [](Scene& s) {
             s.polarization->stokes = {1, 1, 1, 0};
         },
         "IQUV"},
        {ask_polarization, [](Scene& s) { s.polarization->stokes = {}; }, "IQUV"},
        {ask_splits, ask_reflectance, "split voxels"},
        {ask_splits, flatten, "2-D"},
        {ask_splits, [](Scene& s) { s.volume.splits[5].upper = 2; }, "voxel (1, 1, 0) has label 2"},
        {ask_splits, [](Scene& s) { s.volume.splits[5].normal = {}; }, "unit vector"},
        {ask_splits, [](Scene& s) { s.volume.splits.pop_back(); }, "63 splits"},
    };
    for (const auto& refusal : refusals) {
        CHECK_THROWS_WITH(check_changed({refusal.feature, refusal.spoil}), mentions(refusal.message));
    }
}

TEST_CASE("the plane in a voxel that is partly outside is a surface") {
    auto volume = changed_scene({ask_splits}).volume;
    volume.labels = std::vector<std::uint8_t>(64, 0);
    CHECK(touches_surface(volume, {{1.5F, 1.5F, 0.5F}, 0.1F}));
    CHECK_FALSE(touches_surface(volume, {{3, 3, 3}, 1}));
}

}  // namespace mcxcl
