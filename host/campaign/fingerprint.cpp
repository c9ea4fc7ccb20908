#include "fingerprint.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <fstream>
#include <iterator>

#include "encoding.hpp"
#include "shipped_kernels.hpp"

namespace mcxcl {

struct Hasher::State {
    XXH3_state_t xxh3;
};

Hasher::Hasher() : state_(std::make_unique<State>()) {
    XXH3_128bits_reset(&state_->xxh3);
}

Hasher::~Hasher() = default;

void Hasher::add(std::span<const std::byte> bytes) {
    XXH3_128bits_update(&state_->xxh3, bytes.data(), bytes.size());
}

Digest Hasher::digest() const {
    const auto hash = XXH3_128bits_digest(&state_->xxh3);
    return {hash.low64, hash.high64};
}

namespace {

// Each record is taken apart by a structured binding, so that a new member does not compile until it is dealt with.
// Checkpoints hold the hash, so a member that is added must leave it alone for the scenes that do not use it.

template <typename... Values>
void put_feature(const Encoder& out, bool is_used, const std::string& name, const Values&... values) {
    if (is_used) {
        out.put(name, values...);
    }
}

void put_volume(const Encoder& out, const Volume& volume) {
    const auto& [size, labels, mua, mus, g, n, mixtures, splits] = volume;
    out.put(size, mua, mus, g, n, mixtures, std::uint64_t{labels.index()});
    std::visit([&](const auto& list) { out.put(list); }, labels);
    put_feature(out, !splits.empty(), "split voxels", splits);
}

void put_source(const Encoder& out, const Source& source) {
    const auto& [type, emitters, selection, pattern_count, patterns, launch_angles, detector_emitters] = source;
    out.put(type, emitters, selection, pattern_count, patterns, launch_angles);
    put_feature(out, detector_emitters > 0, "detector emitters", detector_emitters);
}

void put_recording(const Encoder& out, const Recording& recording) {
    const auto& [volume, quantity, normalization, power, reflectance, detections, fields, stop_after_detections, bins,
                 trajectory_points, adjoint, correlation] = recording;
    out.put(volume, quantity, reflectance, detections, fields, stop_after_detections.value_or(0), bins.value_or(0),
            trajectory_points);
    // The kinds of Jacobian and the lags are applied only at output.
    put_feature(out, !adjoint.empty(), "adjoint");
    if (correlation) {
        put_feature(out, true, "correlation", correlation->brownian);
    }
}

void put_replay(const Encoder& out, const Replay& replay) {
    const auto& [detector, stored] = replay;
    put_feature(out, true, "replay", detector);
    if (stored) {
        const auto& [origins, detectors, paths] = *stored;
        put_feature(out, true, "stored photons", detectors, paths);
        for (const auto& [number, seed] : origins) {
            out.put(number, seed);
        }
    }
}

void put_scene(const Encoder& out, const Scene& scene) {
    const auto& [volume, voxel_size, media, phase_table, isotropic_after, polarization, source, wavelength, frequency,
                 detectors, faces, gates, reflect, specular, time_before_entry, roulette_weight, recording, photons,
                 seed, replay] = scene;
    put_volume(out, volume);
    put_source(out, source);
    put_recording(out, recording);
    out.put(voxel_size, media, phase_table, isotropic_after.value_or(UINT32_MAX), detectors, faces, gates.start,
            gates.width, gates.count, reflect, specular, time_before_entry, roulette_weight, seed);
    if (polarization) {
        const auto& [suspensions, stokes] = *polarization;
        put_feature(out, true, "polarization", suspensions, stokes);
    }
    put_feature(out, polarization || recording.correlation, "wavelength", wavelength);
    put_feature(out, scene.is_complex(), "frequency", frequency);
    if (replay) {
        put_replay(out, *replay);
    }
}

/// The workloads and the other types of source play no part in a photon's path.
bool shapes_paths(const std::filesystem::path& file, const Scene& scene) {
    const auto group = file.parent_path().filename();
    return (file.extension() == ".cl" || file.extension() == ".h") && group != "workloads" &&
           (group != "sources" || file.stem() == scene.source.type);
}

std::string kernel_text(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
}

void put_kernels(const Encoder& out, const Scene& scene, const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files(std::filesystem::recursive_directory_iterator(folder), {});
    std::ranges::sort(files);
    for (const auto& file : files) {
        if (shapes_paths(file, scene)) {
            out.put(kernel_text(file));
        }
    }
}

Digest digest_of(const std::function<void(const Encoder&)>& put) {
    Hasher hasher;
    put({[&](std::span<const std::byte> bytes) { hasher.add(bytes); }});
    return hasher.digest();
}

}  // namespace

Fingerprint fingerprint_of(const Scene& scene, const std::filesystem::path& kernel_directory) {
    return {digest_of([&](const Encoder& out) { put_scene(out, scene); }),
            digest_of([&](const Encoder& out) { put_kernels(out, scene, kernel_directory); })};
}

bool runs_shipped_kernels(const Scene& scene, const std::filesystem::path& kernel_directory) {
    const auto is_untouched = [&](const ShippedKernel& file) {
        return !shapes_paths(file.name, scene) || kernel_text(kernel_directory / file.name) == file.text;
    };
    const auto files = shipped_kernels();
    return std::ranges::count(files, "sources/" + scene.source.type + ".cl", &ShippedKernel::name) > 0 &&
           std::ranges::all_of(files, is_untouched);
}

}  // namespace mcxcl
