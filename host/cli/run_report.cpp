#include "run_report.hpp"

#include <fmt/format.h>

#include "output_volume.hpp"
#include "provenance.hpp"
#include "result_tables.hpp"
#include "version.hpp"

namespace mcxcl {

namespace {

/// These avoid the words of the closing lines, so that a script's pattern for one of those finds nothing here.
void report_tables(Console& console, const Scene& scene, const Result& result) {
    constexpr std::size_t most_detectors = 16;
    constexpr std::size_t most_media = 8;
    constexpr std::size_t most_paths = 6;
    const bool is_unusual = scene.recording.power || scene.replay || scene.is_complex();
    const bool is_adjoint = !scene.recording.adjoint.empty();
    if ((is_unusual || is_adjoint) && scene.recording.volume) {
        console.say("the volume holds {}", (is_adjoint ? adjoint_provenance(scene) : field_provenance(scene)).label());
    }
    console.write("\n");
    if (!detector_numbers(scene).empty()) {
        console.say("{}", aligned_text(detector_table(scene, result, most_detectors, most_paths)));
    }
    console.say("{}", aligned_text(media_table(scene, result, most_media)));
}

void report_records(Console& console, const Scene& scene, const Result& result) {
    if (scene.recording.trajectory_points > 0) {
        console.say("saved trajectory positions: {0}, total: {0}", result.trajectories.rows());
        if (result.trajectories.rows() == scene.recording.trajectory_points) {
            console.warn("the trajectories fill --maxjumpdebug, so those of later photons are left out");
        }
    }
    if (scene.detects() || scene.replay) {
        console.say("detected {0} photons, total: {0}", result.detectors.photons());
    }
    if (scene.recording.volume && scene.recording.normalization != Normalization::none) {
        const OutputVolume volume(scene, result);
        for (std::uint32_t pattern = 0; pattern < volume.shape().patterns; ++pattern) {
            // With a power, or in a replay, the factor is often too small for MCX's six decimals.
            const double alpha = volume.normalizer(pattern);
            console.say(
                "source {}, normalization factor alpha={}", pattern + 1,
                scene.recording.power || scene.replay ? fmt::format("{:e}", alpha) : fmt::format("{:f}", alpha));
        }
    }
}

void report_ledger(Console& console, const Result& result) {
    const auto energy = result.energies();
    console.say(
        "energy ledger: launched {:.9g} + roulette gains {:.9g} = absorbed {:.9g} + escaped {:.9g} + timed out {:.9g} "
        "+ roulette losses {:.9g} (imbalance {:.1e} per photon)",
        energy.launched, energy.roulette_gains, energy.absorbed, energy.escaped, energy.timed_out,
        energy.roulette_losses, result.imbalance());
}

void report_energies(Console& console, const Scene& scene, const Result& result) {
    const auto energies = pattern_energies(scene, result);
    for (std::size_t pattern = 0; pattern < energies.size(); ++pattern) {
        const auto& energy = energies[pattern];
        console.say("{}total simulated energy: {:.2f}\tabsorbed: {:.5f}%",
                    energies.size() > 1 ? fmt::format("source #{} ", pattern + 1) : "", energy.launched,
                    energy.launched == 0 ? 0 : 100 * energy.absorbed / energy.launched);
    }
}

}  // namespace

void report_start(Console& console, const Job& job, const Crew& crew) {
    const auto& scene = job.scene;
    const auto contexts = crew.contexts();
    for (const auto* const context : contexts) {
        console.say("mcx-cl {} on device {}, {}", version(), context->device().number, context->device().name);
    }
    if (crew.device_count() > contexts.size()) {
        console.say("devices of other ranks: {}", crew.device_count() - contexts.size());
    }
    console.say("{} voxels of {} mm, {} gate{}, {} source, seed {}{}", fmt::join(scene.volume.size, " x "),
                scene.voxel_size, scene.gates.count, scene.gates.count == 1 ? "" : "s", scene.source.type, scene.seed,
                job.seed_is_from_clock ? " (from the clock)" : "");
}

void report_outcome(Console& console, const Job& job, const CampaignOutcome& ending, std::size_t devices) {
    const auto& result = ending.outcome.result;
    const auto& statistics = ending.outcome.statistics;
    report_tables(console, job.scene, result);
    if (statistics.parked_photons > 0) {
        console.say("chunks: {} loads, {} photons parked, {} launches", statistics.chunk_loads,
                    statistics.parked_photons, statistics.launches);
    }
    report_records(console, job.scene, result);
    report_ledger(console, result);
    console.say("simulated {0} photons ({0}) with {1} devices (repeat x{2})", result.photons, devices,
                job.output.repeat);
    console.say("MCX simulation speed: {:.2f} photon/ms", ending.photons_per_millisecond());
    report_energies(console, job.scene, result);
}

}  // namespace mcxcl
