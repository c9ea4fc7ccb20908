// How a simulation shares out the device's memory and work-items.
#pragma once

#include <cstdint>
#include <optional>

#include "device_scene.hpp"
#include "program.hpp"
#include "simulation.hpp"

namespace mcxcl {

struct Layout {
    SimulationPlan plan;
    std::uint32_t lanes = 1;
    std::uint64_t group_size = 1;
    kernel::Window window{};           ///< at the origin
    kernel::TallyLayout tally{};       ///< with the hot cells at the start; no cells if no volume is recorded
    std::uint64_t summary_labels = 0;  ///< none if the labels are few
    std::uint64_t arena_bytes = 0;
    std::uint64_t inbox_photons = 0;  ///< none if the job is one chunk
    /// The detections that wait for earlier photons at which a segment of the run ends, and the stored photons that one
    /// can replay.
    std::uint64_t segment_rows = 0, stored_photons = 0;
    std::uint32_t energy_copies = 1;  ///< a power of two

    [[nodiscard]] bool chunked() const { return plan.chunk.chunks > 1; }
    [[nodiscard]] std::uint64_t tally_words() const;
    [[nodiscard]] std::uint64_t hot_sums() const;
};

/// What a layout depends on, besides the scene.
struct Resources {
    Device device;
    MemoryLimits limits;
    std::optional<std::uint64_t> threads;
    std::uint32_t lanes = 1;
};

Resources resources_of(const Context& context, const Tuning& tuning);

/// A pure function. Throws MemoryError if not even one voxel fits.
Layout lay_out(const Resources& resources, const Scene& scene, const DeviceScene& tables, std::uint64_t photons);

}  // namespace mcxcl
