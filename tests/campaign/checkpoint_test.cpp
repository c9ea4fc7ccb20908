#include "checkpoint.hpp"

#include <fstream>
#include <random>
#include <set>

#include "error.hpp"
#include "testing.hpp"

using namespace mcxcl;

namespace {

const std::filesystem::path first_version = "tests/campaign/version1.checkpoint";
const std::filesystem::path second_version = "tests/campaign/version2.checkpoint";

std::string stored_bytes(const std::filesystem::path& path, const std::string& ending) {
    std::ifstream file(path.string() + ending, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

RunIdentity stored_identity(Digest kernels, bool are_shipped) {
    return {7, {{1, 2}, kernels}, true, Region{.label = 2}, are_shipped};
}

std::pair<RunState, PhotonTable> stored_run(const std::filesystem::path& path, const RunIdentity& identity) {
    std::pair<RunState, PhotonTable> run;
    read_checkpoint(path, identity, run.first, [&](const PhotonTable& more) { run.second.append(PhotonTable(more)); });
    return run;
}

}  // namespace

TEST_CASE("Checkpoints of every version are read") {
    const auto path = GENERATE(first_version, second_version);
    const auto [state, rows] = stored_run(path, stored_identity({3, 4}, false));
    CHECK(checkpoint_seed(path) == 7);
    CHECK(state.total.photons == 5'000'000'000);
    CHECK(state.total.ledger.escaped == WideInteger{15, 1});
    CHECK(state.total.detectors.sums().at(3).weight.value() == 0.5);
    CHECK(state.next_check == 6'000'000'000);
    std::vector<WideInteger> cells(2);
    state.total.field.read(0, cells);
    CHECK(cells == std::vector<WideInteger>{{-5, 0}, {6, 7}});
    CHECK(rows == PhotonTable{1, {4, 4'999'999'999}, {8, 9}});
}

TEST_CASE("Version 2 adds the slabs' weights and the decay rates, and is written to the byte") {
    const auto identity = stored_identity({3, 4}, true);
    auto [state, rows] = stored_run(first_version, identity);
    DetectorSums more;
    for (const double rate : {0.0, 1000.0, 1030.0}) {
        more.decay.add(rate, 0.125);
        state.total.slab_weights.emplace_back() += rate;
    }
    state.total.detectors.add(3, more);
    CHECK(stored_run(second_version, identity).first.total == state.total);

    const auto copy = std::filesystem::temp_directory_path() / fmt::format("mcx-cl-{}", std::random_device()());
    CheckpointWriter writer(copy, identity);
    writer.add_rows(rows);
    writer.save(state);
    for (const std::string ending : {"", ".rows"}) {
        CHECK(stored_bytes(copy, ending) == stored_bytes(second_version, ending));
        std::filesystem::remove(copy.string() + ending);
    }
}

TEST_CASE("Other kernels may go on from a checkpoint only if both they and its own are as shipped") {
    CHECK_NOTHROW(stored_run(second_version, stored_identity({5, 6}, true)));
    CHECK_THROWS_AS(stored_run(second_version, stored_identity({5, 6}, false)), InputError);
    CHECK_THROWS_AS(stored_run(first_version, stored_identity({5, 6}, true)), InputError);
}

TEST_CASE("A scene's hash follows all that its sums depend on, and stays what stored checkpoints hold") {
    const auto hash = [](const Scene& scene) { return fingerprint_of(scene, "cl").scene; };
    Scene scene;
    const auto plain = hash(scene);
    scene.wavelength = 800;
    CHECK(hash(scene) == plain);

    const auto stored = std::make_shared<StoredPhotons>(StoredPhotons{{{1, 2}}, {1}, {3}});
    const std::vector<std::function<void()>> changes{
        [&] {
            scene.volume.splits = {{1, {2, 3, 4}, 5}};
        },
        [&] { scene.volume.splits[0].offset = 6; },
        [&] { scene.source.detector_emitters = 1; },
        [&] { scene.recording.adjoint = {AdjointKind::mua}; },
        [&] {
            scene.recording.correlation = {{1e-6}, {1e-5}};
        },
        [&] { scene.recording.correlation->brownian = {2e-6}; },
        [&] { scene.wavelength = 700; },
        [&] {
            scene.polarization = {{{1, 1.5}}};
        },
        [&] { scene.polarization->suspensions[0].radius = 2; },
        [&] { scene.polarization->stokes[3] = 1; },
        [&] { scene.frequency = 1e8; },
        [&] { scene.frequency = 2e8; },
        [&] { scene.replay.emplace(Replay{}); },
        [&] { scene.replay->detector = -1; },
        [&] { scene.replay->stored = stored; },
        [&] { stored->origins[0].number = 3; },
        [&] { stored->origins[0].seed = 3; },
        [&] { stored->detectors[0] = 2; },
        [&] { stored->paths[0] = 4; },
    };
    std::set<Digest> hashes{plain};
    Hasher all;
    for (const auto& change : changes) {
        change();
        const auto changed = hash(scene);
        CHECK(hashes.insert(changed).second);
        all.add(std::as_bytes(std::span(changed)));
    }
    CHECK(all.digest() == Digest{0xe1560b613b16d6a0, 0x1f8a17155f83d3d8});

    scene.recording.correlation->lags = {1, 2};
    scene.recording.adjoint = {AdjointKind::diffusion};
    CHECK(hashes.contains(hash(scene)));
}
