#include "collector.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace mcxcl {

using kernel::Word;

Collector::Collector(const Scene& scene, const DeviceScene& tables, std::uint64_t first_photon, Result& result,
                     Parking& parking)
    : scene_(scene),
      tables_(tables),
      first_photon_(first_photon),
      result_(result),
      parking_(parking),
      keeps_rows_(scene.detects()),
      detections_{.columns = result.detections.columns},
      paths_(scene.media.size() - 1),
      momentum_(scene.recording.correlation ? paths_.size() : 0) {
    prune_trajectories();
}

std::uint64_t Collector::take(std::span<const Word> records) {
    std::uint64_t parked = 0;
    const std::size_t sorted_rows = detections_.rows();
    while (!records.empty()) {
        std::size_t words = tables_.slot_bytes() / sizeof(Word);
        if (records[0] == kernel::RECORD_PARKED) {
            parking_.add(records.first(words));
            ++parked;
        } else {
            words = records[0] == kernel::RECORD_POINT ? take_point(records) : take_detection(records);
        }
        records = records.subspan(words);
    }
    detections_.sort(sorted_rows);
    if (result_.trajectories.rows() / 2 > scene_.recording.trajectory_points) {
        prune_trajectories();
    }
    return parked;
}

std::size_t Collector::take_detection(std::span<const Word> record) {
    const kernel::Columns& columns = tables_.job.columns;
    kernel::Detection header{};
    std::memcpy(&header, record.data(), sizeof header);
    const auto cells = record.subspan(sizeof header / sizeof(Word), columns.count);
    std::memcpy(paths_.data(), &cells[columns.partial_paths], paths_.size() * sizeof(float));
    if (!momentum_.empty()) {
        std::memcpy(momentum_.data(), &cells[columns.momentum], momentum_.size() * sizeof(float));
    }
    result_.detectors.add(header.detector, header.weight, header.time, paths_, momentum_);
    if (is_replay_sum(scene_.recording.quantity)) {
        result_.slab_weights.at(cells[columns.replay]) += std::bit_cast<float>(cells[columns.replay + 1]);
    }
    if (keeps_rows_) {
        detections_.append(first_photon_ + header.photon, cells.first(detections_.columns));
    }
    return sizeof header / sizeof(Word) + cells.size();
}

std::size_t Collector::take_point(std::span<const Word> record) {
    kernel::TrajectoryPoint point{};
    std::memcpy(&point, record.data(), sizeof point);
    result_.trajectories.append(first_photon_ + point.photon, point.cells);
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

PhotonTable Collector::take_detections() {
    return std::exchange(detections_, {.columns = detections_.columns});
}

}  // namespace mcxcl
