#include "collector.hpp"

#include <algorithm>
#include <cstring>

namespace mcxcl {

using kernel::Word;

Collector::Collector(const Scene& scene, const DeviceScene& tables, std::uint64_t first_photon, Result& result,
                     Parking& parking, DetectionQueue& detections)
    : scene_(scene),
      tables_(tables),
      first_photon_(first_photon),
      result_(result),
      parking_(parking),
      detections_(detections) {
    prune_trajectories();
}

std::uint64_t Collector::take(std::span<const Word> records) {
    std::uint64_t parked = 0;
    while (!records.empty()) {
        std::size_t words = tables_.slot_bytes() / sizeof(Word);
        if (records[0] == kernel::RECORD_PARKED) {
            parking_.add(records.first(words));
            ++parked;
        } else {
            words = records[0] == kernel::RECORD_POINT ? take_point(records) : take_detections(records);
        }
        records = records.subspan(words);
    }
    return parked;
}

/// As many as follow each other.
std::size_t Collector::take_detections(std::span<const Word> records) {
    std::size_t words = 0;
    while (words < records.size() && records[words] == kernel::RECORD_DETECTED) {
        words += detections_.record_words();
    }
    detections_.add(records.first(words));
    return words;
}

std::size_t Collector::take_point(std::span<const Word> record) {
    kernel::TrajectoryPoint point{};
    std::memcpy(&point, record.data(), sizeof point);
    if (point.photon < traced_photons_) {
        result_.trajectories.append(first_photon_ + point.photon, point.cells);
    }
    if (result_.trajectories.rows() / 2 > scene_.recording.trajectory_points) {
        prune_trajectories();
    }
    return sizeof point / sizeof(Word);
}

void Collector::prune_trajectories() {
    PhotonTable& points = result_.trajectories;
    points.sort();
    points.truncate(scene_.recording.trajectory_points);
    if (points.rows() > 0 && points.rows() == scene_.recording.trajectory_points) {
        traced_photons_ = std::max(points.photons.back() + 1, first_photon_) - first_photon_;
    }
}

}  // namespace mcxcl
