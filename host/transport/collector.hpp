// Sorts the records that come out of the arena by their kind.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "detection_queue.hpp"
#include "device_scene.hpp"
#include "parking.hpp"
#include "result.hpp"

namespace mcxcl {

class Collector {
public:
    /// `first_photon` is the number that the records count from.
    Collector(const Scene& scene, const DeviceScene& tables, std::uint64_t first_photon, Result& result,
              Parking& parking, DetectionQueue& detections);

    /// Returns how many photons were parked.
    std::uint64_t take(std::span<const kernel::Word> records);

    /// Keeps the trajectory points of the lowest photon numbers, in order.
    void prune_trajectories();
    /// How many photons, from the first on, can still be among those.
    [[nodiscard]] kernel::Word traced_photons() const { return traced_photons_; }

private:
    std::size_t take_detections(std::span<const kernel::Word> records);
    std::size_t take_point(std::span<const kernel::Word> record);

    const Scene& scene_;
    const DeviceScene& tables_;
    std::uint64_t first_photon_;
    Result& result_;
    Parking& parking_;
    DetectionQueue& detections_;
    kernel::Word traced_photons_ = UINT32_MAX;
};

}  // namespace mcxcl
