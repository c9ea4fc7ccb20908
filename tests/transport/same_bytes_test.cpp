// However the work is divided, the result is the same to the bit.
#include "scene_maker.hpp"
#include "sizes.hpp"

using namespace mcxcl;

TEST_CASE("Threads and launch lengths do not change the result") {
    const Scene scene = SceneMaker(1).labelled();
    const Result expected = result_of(scene);
    REQUIRE(expected.detections.rows() > 0);
    for (const std::uint64_t threads : {1, 7, 1024}) {
        Context context({.threads = threads});
        CHECK(simulate(context, scene).result == expected);
    }
    Scene longer = scene;
    longer.photons = 30000;
    Context context({.threads = 32});
    const Outcome in_bursts = simulate(context, longer, {.launch_seconds = 1e-6});
    CHECK(in_bursts.statistics.launches > 50);
    CHECK(in_bursts.result == result_of(longer));
}

TEST_CASE("Lane widths do not change the result of the portable path") {
    // The second scene has wide uniform regions, in which a single lane skips looking at the labels.
    Scene scene = SceneMaker(2).labelled();
    if (GENERATE(false, true)) {
        scene.volume = block_scene({50, 40, 45}, {}, 1).volume;
        scene.gates.width = 1e-9;
        for (std::size_t voxel = 0; voxel < byte_labels(scene).size(); voxel += 7919) {
            byte_labels(scene)[voxel] = voxel % 4;
        }
    }
    const Result expected = result_of(scene, {.lanes = 1, .portable = true});
    CHECK(result_of(scene, {.lanes = 4, .portable = true}) == expected);
    if (shared_context().device().is_cpu) {
        CHECK(result_of(scene) == expected);
        CHECK(result_of(scene, {.lanes = 8}) == expected);
    }
}

TEST_CASE("Chunks do not change the result") {
    const unsigned seed = GENERATE(range(10U, 34U));
    CAPTURE(seed);
    SceneMaker maker(seed);
    const Scene scene = seed % 4 < 2 ? maker.labelled() : maker.laden(seed % 4 == 3);
    const std::uint64_t whole = plan_simulation(shared_context(), scene).host_bytes;
    const MemoryLimits limits = seed % 3 == 0
                                    ? MemoryLimits{.buffer_bytes = std::max(whole / maker.whole(2, 9), 8 * kibibyte)}
                                    : MemoryLimits{.total_bytes = maker.whole(16, 40) * kibibyte};
    const Outcome chunked = outcome_within(scene, limits);
    CHECK(chunked.statistics.parked_photons > 0);
    CHECK(chunked.result == result_of(scene));
}

TEST_CASE("64 KiB are enough for a 27 x 23 x 18 scene") {
    Scene scene = block_scene({27, 23, 18}, {0.01F, 1, 0.5F, 1.37F}, 5000);
    scene.gates = {0, 1e-10, 5};
    scene.detectors = {{{10, 10, 0}, 3}};
    scene.recording.volume = GENERATE(true, false);
    const Outcome chunked =
        outcome_within(scene, {.total_bytes = scene.recording.volume ? 64 * kibibyte : 8 * kibibyte});
    CHECK(chunked.statistics.chunk_loads > 1);
    CHECK(chunked.result == result_of(scene));
}

TEST_CASE("The results of ranges add up to the whole, also past photon 2^32") {
    const Scene scene = SceneMaker(3).labelled();
    const std::uint64_t first = GENERATE(0ULL, (1ULL << 32) - 500);
    Simulator simulator(shared_context());
    Result sum = simulator.run_range(scene, {first, 700}).result;
    sum.add(simulator.run_range(scene, {first + 700, 800}).result);
    CHECK(sum == simulator.run_range(scene, {first, 1500}).result);
    CHECK((sum == result_of(scene)) == (first == 0));
}

TEST_CASE("A simulator that is used again gives what a new one gives") {
    Scene scene = SceneMaker(4).labelled();
    Simulator simulator(shared_context());
    simulator.run(scene);
    scene.media[1].mus *= 2;
    scene.seed += 1;
    simulator.keep_volume();
    CHECK(simulator.run(scene).result == result_of(scene));
    std::ranges::reverse(byte_labels(scene));
    CHECK(simulator.run(scene).result == result_of(scene));
    CHECK_THROWS(simulator.run(scene, {.progress = [](std::uint64_t) { throw std::runtime_error("stop"); }}));
    CHECK(simulator.run(scene).result == result_of(scene));
}

TEST_CASE("Paths depend neither on absorption nor on the gates or the outputs") {
    Scene scene = block_scene({12, 12, 12}, {0.01F, 2, 0.7F, 1.4F}, 3000);
    scene.detectors = {{{6, 6, 0}, 5}};
    scene.recording.fields = record_exit_position | record_exit_direction;
    scene.gates.width = 1e-7;
    const PhotonTable expected = result_of(scene).detections;
    REQUIRE(expected.rows() > 500);
    scene.media[1].mua = 0.7F;
    scene.gates = {3e-12, 2e-11, 5000};
    scene.recording.volume = false;
    CHECK(result_of(scene).detections == expected);
}

TEST_CASE("An early stop gives exactly the photons up to the last wanted detection") {
    Scene scene = SceneMaker(5).labelled();
    scene.photons = 100000;
    scene.recording.stop_after_detections = 1000;
    const Result stopped = result_of(scene);
    REQUIRE(stopped.detections.rows() == 1000);
    CHECK(stopped.photons == stopped.detections.photons.back() + 1);
    scene.recording.stop_after_detections.reset();
    scene.photons = stopped.photons;
    CHECK(stopped == result_of(scene));
}

TEST_CASE("A cap on trajectory points keeps the first of them") {
    Scene scene = SceneMaker(6).laden(false);
    const PhotonTable capped = result_of(scene).trajectories;
    scene.recording.trajectory_points = 1'000'000;
    PhotonTable all = result_of(scene).trajectories;
    REQUIRE(all.rows() > capped.rows());
    all.truncate(3000);
    CHECK(all == capped);
}

TEST_CASE("Streamed rows come in order and in bounded batches") {
    Scene scene = block_scene({4, 4, 2}, {0.1F, 0.2F, 0, 1}, 3'000'000);
    scene.faces[5].detects = true;
    PhotonTable streamed;
    std::size_t batches = 0;
    const auto keep = [&](const PhotonTable& rows) {
        streamed.append(PhotonTable(rows));
        ++batches;
    };
    CHECK(simulate(shared_context(), scene, {}, {.detections = keep}).result.detections.rows() == 0);
    CHECK(batches > 1);
    CHECK(std::ranges::is_sorted(streamed.photons));
    CHECK(streamed == result_of(scene).detections);
}

TEST_CASE("Streamed rows are complete and in order when photons outlast many launches") {
    Scene scene = block_scene({24, 24, 3}, {0.01F, 1, 0, 1.37F}, 50'000);
    scene.faces[2].detects = scene.faces[5].detects = true;
    const PhotonTable expected = result_of(scene).detections;
    const bool chunked = GENERATE(false, true);
    Context context({.threads = 40, .memory = {.buffer_bytes = (chunked ? 24 : 4096) * kibibyte}});
    PhotonTable streamed;
    std::size_t batches = 0;
    const auto keep = [&](const PhotonTable& rows) {
        streamed.append(PhotonTable(rows));
        ++batches;
    };
    const auto statistics = simulate(context, scene, {.launch_seconds = 1e-9}, {.detections = keep}).statistics;
    CHECK(statistics.launches > 100);
    CHECK((statistics.parked_photons > 0) == chunked);
    CHECK((chunked || batches > 1));
    CHECK(std::ranges::is_sorted(streamed.photons));
    CHECK(streamed == expected);
}

TEST_CASE("A run that is asked to stop returns the exact result of its first photons") {
    Scene scene = SceneMaker(7).labelled();
    scene.photons = 1'000'000'000;
    bool started = false;
    const Observer observer{.progress = [&](std::uint64_t) { started = true; }, .stop = [&] { return started; }};
    const Result stopped = simulate(shared_context(), scene, {}, observer).result;
    REQUIRE((stopped.photons > 0 && stopped.photons < scene.photons));
    scene.photons = stopped.photons;
    CHECK(stopped == result_of(scene));
}
