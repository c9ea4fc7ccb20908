#include "fingerprint.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <fstream>
#include <iterator>

#include "encoding.hpp"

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

void put_volume(const Encoder& out, const Volume& volume) {
    const auto& [size, labels, mua, mus, g, n, mixtures, splits] = volume;
    out.put(size, mua, mus, g, n, mixtures, std::uint64_t{labels.index()});
    std::visit([&](const auto& list) { out.put(list); }, labels);
}

void put_source(const Encoder& out, const Source& source) {
    const auto& [type, emitters, selection, pattern_count, patterns, launch_angles, detector_emitters] = source;
    out.put(type, emitters, selection, pattern_count, patterns, launch_angles);
}

void put_recording(const Encoder& out, const Recording& recording) {
    const auto& [volume, quantity, normalization, power, reflectance, detections, fields, stop_after_detections, bins,
                 trajectory_points, adjoint, correlation] = recording;
    out.put(volume, quantity, reflectance, detections, fields, stop_after_detections.value_or(0), bins.value_or(0),
            trajectory_points);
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
}

/// The workloads and the other types of source play no part in a photon's path.
void put_kernels(const Encoder& out, const std::filesystem::path& folder, const std::string& source_type) {
    std::vector<std::filesystem::path> files(std::filesystem::recursive_directory_iterator(folder), {});
    std::ranges::sort(files);
    for (const auto& file : files) {
        const auto group = file.parent_path().filename();
        if ((file.extension() == ".cl" || file.extension() == ".h") && group != "workloads" &&
            (group != "sources" || file.stem() == source_type)) {
            std::ifstream stream(file);
            out.put(std::string(std::istreambuf_iterator<char>(stream), {}));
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
            digest_of([&](const Encoder& out) { put_kernels(out, kernel_directory, scene.source.type); })};
}

}  // namespace mcxcl
