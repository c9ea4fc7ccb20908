#include "kernel_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "shared.h"
#include "tissue_survey.hpp"

namespace mcxcl {

namespace {

constexpr std::size_t reserved_labels = 2;

bool has_negative_weights(const Source& source) {
    const auto negative = [](float value) { return value < 0; };
    // Fringes whose depth of modulation passes 1 swing below zero.
    const auto overmodulated = [&](const Emitter& emitter) {
        return source.type == "fourierx" && std::abs(1 - emitter.param2[3]) > 1;
    };
    return std::ranges::any_of(source.emitters, negative, &Emitter::weight) ||
           std::ranges::any_of(source.patterns, negative) || std::ranges::any_of(source.emitters, overmodulated);
}

std::string source_file(const Context& context, const std::string& type) {
    const auto types = source_types(context.kernel_directory());
    if (std::ranges::find(types, type) == types.end()) {
        throw InputError("Optode.Source.Type: \"{}\" has no file in {}; allowed are {}", type,
                         (context.kernel_directory() / "sources").string(), fmt::join(types, ", "));
    }
    return fmt::format("sources/{}.cl", type);
}

bool counts_scatters(const Scene& scene) {
    const Recording& recording = scene.recording;
    return (scene.detects() && (recording.fields & (record_scatter_counts | record_momentum)) != 0) ||
           (scene.has_detectors() && recording.correlation);
}

std::map<std::string, bool> replay_features(const Scene& scene) {
    const Quantity quantity = scene.recording.volume ? scene.recording.quantity : Quantity::fluence;
    return {
        {"REPLAY", scene.replay.has_value()},
        {"REHEARSE", scene.replay && !scene.replay->stored},
        {"REPLAY_SUM", is_replay_sum(quantity)},
        {"REPLAY_EVENTS", sums_events(quantity)},
        {"REPLAY_MOMENTUM", quantity == Quantity::mean_momentum},
        {"REPLAY_TIMED", is_timed(quantity)},
    };
}

std::map<std::string, bool> scene_features(const Scene& scene) {
    const Recording& recording = scene.recording;
    return {
        {"TALLY", recording.volume},
        {"TALLY_ENERGY", recording.volume && recording.quantity == Quantity::energy},
        {"TALLY_LENGTH", recording.volume && recording.quantity == Quantity::path_length},
        {"REFLECTANCE", recording.volume && recording.reflectance},
        {"COMPLEX", recording.volume && scene.is_complex()},
        {"MODULATED", recording.volume && scene.is_complex() && !scene.replay},
        {"DETECTOR_EMITTERS", scene.source.detector_emitters > 0},
        {"POLARIZED", scene.polarization.has_value()},
        {"SPLIT_VOXELS", !scene.volume.splits.empty()},
        {"SIGNED_WEIGHTS", has_negative_weights(scene.source)},
        {"SHARED_PATTERNS", scene.source.pattern_count > 1},
        {"ANGLE_TABLE", !scene.source.launch_angles.empty()},
        {"VARYING_MUA", !scene.volume.mua.empty()},
        {"VARYING_MUS", !scene.volume.mus.empty()},
        {"VARYING_G", !scene.volume.g.empty()},
        {"VARYING_N", !scene.volume.n.empty()},
        {"MIXTURES", !scene.volume.mixtures.empty()},
        {"PHASE_TABLE", !scene.phase_table.empty()},
        {"SIMILARITY", scene.isotropic_after.has_value()},
        {"TWO_DIMENSIONAL", scene.flat_axis().has_value()},
        {"ROULETTE", scene.roulette_weight > 0},
        {"COUNT_SCATTERS", counts_scatters(scene)},
        {"TRAJECTORIES", recording.trajectory_points > 0},
    };
}

std::map<std::string, bool> device_features(const Device& device, const Tuning& tuning, std::uint32_t lanes) {
    return {
        {"PORTABLE", tuning.portable},
        {"NATIVE_FUNCTIONS", !tuning.portable && !device.is_cpu && lanes == 1},
        {"WIDE_ATOMICS", !tuning.portable && device.has_extension("cl_khr_int64_base_atomics")},
        {"NVIDIA", device.has_extension("cl_nv_compiler_options")},
    };
}

}  // namespace

std::vector<std::string> source_types(const std::filesystem::path& kernel_directory) {
    std::vector<std::string> types;
    std::error_code failure;
    for (const auto& entry : std::filesystem::directory_iterator(kernel_directory / "sources", failure)) {
        if (entry.path().extension() == ".cl") {
            types.push_back(entry.path().stem().string());
        }
    }
    if (failure) {
        throw FileError("cannot list the source types in {}: {}", (kernel_directory / "sources").string(),
                        failure.message());
    }
    std::ranges::sort(types);
    return types;
}

std::uint32_t checked_lanes(std::uint64_t lanes) {
    if (lanes != 1 && lanes != 4 && lanes != 8 && lanes != 16) {
        throw InputError("--lanes is {}, but must be 1, 4, 8 or 16", lanes);
    }
    return static_cast<std::uint32_t>(lanes);
}

std::uint32_t lane_count(const Device& device, const Tuning& tuning) {
    const std::uint32_t native = std::clamp(std::bit_floor(device.float_vector_width), 4U, 16U);
    return checked_lanes(tuning.lanes.value_or(device.is_cpu ? native : 1));
}

std::uint32_t label_bytes(const Scene& scene) {
    const std::size_t values = scene.media.size() + reserved_labels;
    if (values <= 1U << 8) {
        return 1;
    }
    return values <= 1U << 16 ? 2 : 4;
}

bool has_many_labels(const Scene& scene, std::uint32_t lanes) {
    return scene.volume.voxel_count() > (lanes > 1 ? 1U << 20 : 1U << 22);
}

std::uint32_t photon_words(const Scene& scene) {
    constexpr std::uint32_t usual = 44;
    const std::uint32_t arrival_and_credit = scene.replay ? 8 : 0;
    const std::uint32_t phasor = scene.is_complex() ? 2 : 0;
    const std::uint32_t stokes = scene.polarization ? 3 : 0;
    const std::uint32_t plane = scene.volume.splits.empty() ? 0 : 5;
    return usual + arrival_and_credit + phasor + stokes + plane;
}

ProgramSource transport_source(const Context& context, const Scene& scene, const Tuning& tuning) {
    const auto lanes = lane_count(context.device(), tuning);
    auto features = scene_features(scene);
    features.merge(replay_features(scene));
    features.merge(device_features(context.device(), tuning, lanes));
    features["CLEARANCES"] = lanes == 1 && scene.media.size() + reserved_labels <= 1U << kernel::SHORT_LABEL_BITS;
    // In an anatomical volume, most photons would have to look at both the summary and the labels.
    features["LABEL_SUMMARY"] = has_many_labels(scene, lanes) && uniform_share(scene.volume) > 0.8;
    // Left alone, NVIDIA's compiler spends registers on rare events, and too few work-items run to hide the deposits.
    ProgramSource source{.switches = {features.begin(), features.end()}, .most_registers = 72};
    source.switches["LANES"] = lanes;
    source.switches["LABEL_BYTES"] = label_bytes(scene);
    source.switches["PHOTON_WORDS"] = photon_words(scene);
    source.switches["HOST_JOB_BYTES"] = sizeof(kernel::Job);
    source.switches["HOST_SLOT_BYTES"] = sizeof(kernel::Slot);
    source.files = {"lanes/types.cl",
                    "lanes/intrinsics.cl",
                    "lanes/warp.cl",
                    "lanes/functions.cl",
                    "lanes/complex.cl",
                    "random/philox.cl",
                    "random/generator.cl",
                    "physics/absorption.cl",
                    "physics/henyey_greenstein.cl",
                    "physics/turning.cl",
                    "physics/fresnel.cl",
                    "arena.cl",
                    "transport/shared.h",
                    "tally/tally.cl",
                    lanes == 1 ? "tally/warp_queue.cl" : "tally/vector_queue.cl",
                    "tally/harvest.cl",
                    "transport/clearance.cl",
                    "transport/photon.cl",
                    "transport/world.cl",
                    "transport/flight.cl",
                    "transport/window.cl",
                    "transport/clock.cl",
                    "transport/deposit.cl",
                    "features/modulation.cl",
                    "features/polarization.cl",
                    "features/replay_sums.cl",
                    "features/split.cl",
                    "transport/scatter.cl",
                    "transport/absorb.cl",
                    "transport/cross.cl",
                    "transport/records.cl",
                    "transport/leg.cl",
                    "transport/surface.cl",
                    "transport/boundary.cl",
                    "launch/birth.cl",
                    "features/replay.cl",
                    "launch/ray.cl",
                    source_file(context, scene.source.type),
                    "launch/emission.cl",
                    "launch/entry.cl",
                    "transport/events.cl",
                    "transport/stopping.cl",
                    "transport/loop.cl",
                    "transport/transport.cl"};
    return source;
}

}  // namespace mcxcl
