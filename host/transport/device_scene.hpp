// A scene in the kernel's units: lengths in voxel edges, and weights of about 1 at most.
#pragma once

#include <span>
#include <vector>

#include "scene.hpp"
#include "shared.h"

namespace mcxcl {

/// Everything but the voxels. The tables do not depend on the chunk.
struct DeviceScene {
    explicit DeviceScene(const Scene& scene);

    /// In the order of the kernel's arguments.
    [[nodiscard]] std::vector<std::span<const std::byte>> tables() const;
    /// The bytes of each table.
    [[nodiscard]] std::vector<std::uint64_t> table_bytes() const;
    /// The bytes that one photon takes in a slot or in the arena.
    [[nodiscard]] std::uint64_t slot_bytes() const;

    /// What the kernel needs to know of one of the photons that a replay has stored.
    [[nodiscard]] kernel::StoredPhoton stored_photon(const StoredPhotons& stored, std::uint64_t photon) const;

    kernel::Job job{};  ///< without what belongs to a plan, a window or a launch
    double weight_unit = 1;
    double field_unit = 1;
    std::uint32_t photon_words = 0;
    std::vector<kernel::Optics> media;
    std::vector<float> phase_table;
    std::vector<kernel::MieBin> mie_bins;
    std::vector<kernel::EmitterData> emitters;
    std::vector<float> patterns;
    std::vector<float> launch_angles;
    std::vector<kernel::Sphere> detectors;

private:
    void describe_source(const Scene& scene);

    std::vector<double> forgiven_depths_;
};

/// An absorption or scattering coefficient, per voxel edge.
inline float per_voxel_edge(float per_millimetre, double voxel_size) {
    return static_cast<float>(per_millimetre * voxel_size);
}

}  // namespace mcxcl
