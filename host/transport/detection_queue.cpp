#include "detection_queue.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>

namespace mcxcl {

using kernel::Word;

namespace {

constexpr std::size_t header_words = sizeof(kernel::Detection) / sizeof(Word);
constexpr std::size_t rows_per_task = 8192;

void copy_cells(std::span<const Word> cells, int first, std::vector<float>& values) {
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = std::bit_cast<float>(cells[first + index]);
    }
}

}  // namespace

DetectionQueue::DetectionQueue(const Scene& scene, const kernel::Columns& columns, Result& result, Workers& workers)
    : scene_(scene),
      columns_(columns),
      result_(result),
      workers_(workers),
      record_words_(header_words + columns.count) {}

std::span<const Word> DetectionQueue::record(std::size_t index) const {
    return std::span(records_).subspan(index * record_words_, record_words_);
}

Word DetectionQueue::photon(std::size_t index) const {
    return record(index)[offsetof(kernel::Detection, photon) / sizeof(Word)];
}

void DetectionQueue::add(std::span<const Word> records) {
    records_.insert(records_.end(), records.begin(), records.end());
}

/// Moves the records that must wait to the front, and returns their number.
std::size_t DetectionQueue::set_aside(Word end) {
    std::size_t waiting = 0;
    for (std::size_t index = 0, count = size(); index < count; ++index) {
        if (photon(index) >= end && waiting++ != index) {
            Word* own = &records_[index * record_words_];
            std::swap_ranges(own, own + record_words_, &records_[(waiting - 1) * record_words_]);
        }
    }
    return waiting;
}

void DetectionQueue::sum(std::size_t first, std::size_t end, DetectorTallies& detectors,
                         std::span<ExactSum> slab_weights) const {
    std::vector<float> paths(scene_.media.size() - 1);
    std::vector<float> momentum(scene_.recording.correlation ? paths.size() : 0);
    for (auto index = first; index < end; ++index) {
        kernel::Detection header{};
        std::memcpy(&header, record(index).data(), sizeof header);
        const auto cells = record(index).subspan(header_words);
        copy_cells(cells, columns_.partial_paths, paths);
        copy_cells(cells, columns_.momentum, momentum);
        detectors.add(header.detector, header.weight, header.time, paths, momentum);
        if (is_replay_sum(scene_.recording.quantity)) {
            slab_weights[cells[columns_.replay]] += std::bit_cast<float>(cells[columns_.replay + 1]);
        }
    }
}

PhotonTable DetectionQueue::rows_from(std::size_t first, std::uint64_t first_photon) const {
    std::vector<std::uint64_t> photons(size() - first);
    for (std::size_t index = 0; index < photons.size(); ++index) {
        photons[index] = first_photon + photon(first + index);
    }
    return PhotonTable::in_order(photons, result_.detections.columns,
                                 std::span(records_).subspan(first * record_words_ + header_words), record_words_,
                                 workers_);
}

PhotonTable DetectionQueue::release(std::uint64_t first_photon, Word end) {
    // Only rows need an order.
    const std::size_t waiting = scene_.detects() ? set_aside(end) : 0;
    const std::size_t ready = size() - waiting;
    // Each task has sums of its own, which must be small beside its work.
    const std::size_t bins = (scene_.detectors.size() + 1) * time_bins(scene_).count;
    const std::size_t length = std::max({rows_per_task, 4 * bins, result_.slab_weights.size()});
    if (ready <= length) {
        sum(waiting, size(), result_.detectors, result_.slab_weights);
    } else {
        std::mutex mutex;
        workers_.for_pieces(ready, length, [&](std::size_t first, std::size_t last) {
            DetectorTallies detectors(scene_);
            std::vector<ExactSum> slab_weights(result_.slab_weights.size());
            sum(waiting + first, waiting + last, detectors, slab_weights);
            const std::scoped_lock lock(mutex);
            result_.detectors.add(detectors);
            add_each(result_.slab_weights, slab_weights);
        });
    }
    auto rows =
        scene_.detects() && ready > 0 ? rows_from(waiting, first_photon) : PhotonTable{result_.detections.columns};
    records_.resize(waiting * record_words_);
    return rows;
}

}  // namespace mcxcl
