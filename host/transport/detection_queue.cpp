#include "detection_queue.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <mutex>
#include <numeric>

#include "sizes.hpp"

namespace mcxcl {

using kernel::Word;

namespace {

constexpr std::size_t header_words = sizeof(kernel::Detection) / sizeof(Word);
constexpr std::size_t rows_per_task = 8192;
constexpr std::size_t bin_photons = 1U << 14;

kernel::Detection header_of(std::span<const Word> record) {
    kernel::Detection header{};
    std::memcpy(&header, record.data(), sizeof header);
    return header;
}

void copy_cells(std::span<const Word> cells, int first, std::vector<float>& values) {
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = std::bit_cast<float>(cells[first + index]);
    }
}

/// A photon has one row at most, so a row's rank is the number of earlier photons that have one.
void place_in_order(std::span<const Word> bin, std::uint64_t first_photon, PhotonTable& table, std::size_t first_row) {
    const std::size_t stride = table.columns + 1;
    std::array<std::uint64_t, bin_photons / 64> seen{};
    for (std::size_t start = 0; start < bin.size(); start += stride) {
        seen.at(bin[start] / 64) |= std::uint64_t{1} << bin[start] % 64;
    }
    std::array<std::size_t, seen.size()> earlier{};
    std::transform_exclusive_scan(seen.begin(), seen.end(), earlier.begin(), first_row, std::plus{},
                                  std::popcount<std::uint64_t>);
    for (std::size_t start = 0; start < bin.size(); start += stride) {
        const Word place = bin[start];
        const auto row = earlier.at(place / 64) + std::popcount(seen.at(place / 64) % (std::uint64_t{1} << place % 64));
        table.photons[row] = first_photon + place;
        std::ranges::copy(bin.subspan(start + 1, table.columns), table.cells.data() + row * table.columns);
    }
}

}  // namespace

DetectionQueue::DetectionQueue(const Scene& scene, const kernel::Columns& columns, Result& result, Workers& workers)
    : scene_(scene),
      columns_(columns),
      result_(result),
      workers_(workers),
      record_words_(header_words + columns.count),
      row_cells_(scene.detects() ? detection_columns(scene) : 0) {}

void DetectionQueue::sum(std::span<const Word> records, DetectorTallies& detectors,
                         std::span<ExactSum> slab_weights) const {
    std::vector<float> paths(scene_.media.size() - 1);
    std::vector<float> momentum(scene_.recording.correlation ? paths.size() : 0);
    for (; !records.empty(); records = records.subspan(record_words_)) {
        const auto header = header_of(records);
        const auto cells = records.subspan(header_words);
        copy_cells(cells, columns_.partial_paths, paths);
        copy_cells(cells, columns_.momentum, momentum);
        detectors.add(header.detector, header.weight, header.time, paths, momentum);
        if (is_replay_sum(scene_.recording.quantity)) {
            slab_weights[cells[columns_.replay]] += std::bit_cast<float>(cells[columns_.replay + 1]);
        }
    }
}

void DetectionQueue::add(std::span<const Word> records) {
    // Each task has sums of its own, which must be few beside its rows.
    const std::size_t curve_bins = (scene_.detectors.size() + 1) * time_bins(scene_).count;
    const std::size_t length = std::max({rows_per_task, curve_bins, result_.slab_weights.size()}) * record_words_;
    if (records.size() <= length) {
        sum(records, result_.detectors, result_.slab_weights);
        keep_rows(records);
        return;
    }
    std::mutex mutex;
    workers_.for_each(1 + divide_up(records.size(), length), [&](std::size_t task) {
        if (task == 0) {
            keep_rows(records);
            return;
        }
        const auto rest = records.subspan((task - 1) * length);
        DetectorTallies detectors(scene_);
        std::vector<ExactSum> slab_weights(result_.slab_weights.size());
        sum(rest.first(std::min(rest.size(), length)), detectors, slab_weights);
        const std::scoped_lock lock(mutex);
        result_.detectors.add(detectors);
        add_each(result_.slab_weights, slab_weights);
    });
}

void DetectionQueue::keep_rows(std::span<const Word> records) {
    if (!scene_.detects()) {
        return;
    }
    for (; !records.empty(); records = records.subspan(record_words_), ++waiting_rows_) {
        const Word photon = header_of(records).photon;
        const std::size_t index = photon / bin_photons - first_bin_;
        if (index >= bins_.size()) {
            bins_.resize(index + 1);
        }
        Bin& bin = bins_[index];
        bin.push_back(photon % bin_photons);
        for (const Word cell : records.subspan(header_words, row_cells_)) {
            bin.push_back(cell);
        }
    }
}

PhotonTable DetectionQueue::take_bins(std::size_t count, std::uint64_t first_photon, std::size_t fewest_rows) {
    std::vector<std::size_t> first_rows{0};
    for (std::size_t bin = 0; bin < count; ++bin) {
        first_rows.push_back(first_rows.back() + bins_[bin].size() / (row_cells_ + 1));
    }
    const std::size_t rows = first_rows.back();
    PhotonTable table{.columns = row_cells_};
    if (rows < fewest_rows) {
        return table;
    }
    table.resize(rows);
    workers_.for_pieces(
        count, divide_up(count, divide_up(rows, rows_per_task)), [&](std::size_t first, std::size_t end) {
            for (auto bin = first; bin < end; ++bin) {
                if (!bins_[bin].empty()) {
                    place_in_order(bins_[bin], first_photon + (first_bin_ + bin) * bin_photons, table, first_rows[bin]);
                }
            }
        });
    bins_.erase(bins_.begin(), bins_.begin() + static_cast<std::ptrdiff_t>(count));
    first_bin_ += count;
    waiting_rows_ -= rows;
    return table;
}

PhotonTable DetectionQueue::release(std::uint64_t first_photon, Word end) {
    return take_bins(std::min(end / bin_photons - first_bin_, bins_.size()), first_photon, 2 * rows_per_task);
}

PhotonTable DetectionQueue::release_all(std::uint64_t first_photon) {
    auto table = take_bins(bins_.size(), first_photon, 1);
    bins_.clear();
    first_bin_ = 0;
    return table;
}

}  // namespace mcxcl
