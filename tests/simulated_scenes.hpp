// Small scenes, and shorthand for simulating them on the default device.
#pragma once

#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "output_volume.hpp"
#include "simulation.hpp"
#include "testing.hpp"

/// One context for all tests, so that each kernel variant is compiled once.
inline mcxcl::Context& shared_context() {
    static auto* const context = new mcxcl::Context;  // never closed: drivers shut down before static objects do
    return *context;
}

/// A block of one medium, with a pencil beam into the middle of its z = 0 face.
inline mcxcl::Scene block_scene(mcxcl::Extent size, mcxcl::Medium medium, std::uint64_t photons) {
    mcxcl::Scene scene{.volume = {.size = size}, .media = {{}, medium}};
    scene.volume.labels = std::vector<std::uint8_t>(scene.volume.voxel_count(), 1);
    scene.source.emitters[0].position = {static_cast<float>(size[0] / 2.0), static_cast<float>(size[1] / 2.0), 0};
    scene.recording.quantity = mcxcl::Quantity::fluence;
    scene.photons = photons;
    return scene;
}

inline std::vector<std::uint8_t>& byte_labels(mcxcl::Scene& scene) {
    return std::get<std::vector<std::uint8_t>>(scene.volume.labels);
}

inline void set_boundaries(mcxcl::Scene& scene, mcxcl::Boundary boundary, std::initializer_list<int> faces) {
    for (const int face : faces) {
        scene.faces.at(face).boundary = boundary;
    }
}

inline mcxcl::Result result_of(const mcxcl::Scene& scene, const mcxcl::Tuning& tuning = {}) {
    return simulate(shared_context(), scene, tuning).result;
}

inline std::vector<float> output_of(const mcxcl::Scene& scene, const mcxcl::Result& result) {
    const mcxcl::OutputVolume volume(scene, result);
    std::vector<float> values(volume.shape().cell_count());
    volume.read(0, values);
    return values;
}

/// The sums of `parts` equal stretches of the values: gates, say, or the planes of a single gate.
inline std::vector<double> part_sums(const std::vector<float>& values, std::size_t parts) {
    std::vector<double> sums(parts);
    for (std::size_t index = 0; index < values.size(); ++index) {
        sums[index / (values.size() / parts)] += values[index];
    }
    return sums;
}

/// The mean of a photon's share that lies in [0, 1] has a variance of at most p (1 - p) / N. Five such standard
/// deviations fail a right result less than once in a million.
inline auto within_noise(double share, std::uint64_t photons) {
    return WithinAbs(share, 5 * std::sqrt(share * (1 - share) / static_cast<double>(photons)));
}

/// The same for a mean whose terms have the given standard deviation.
inline auto within_noise(double mean, double deviation, std::uint64_t samples) {
    return WithinAbs(mean, 5 * deviation / std::sqrt(static_cast<double>(samples)));
}

inline float cell_value(const mcxcl::PhotonTable& table, std::size_t row, std::size_t column) {
    return std::bit_cast<float>(table.row(row)[column]);
}
