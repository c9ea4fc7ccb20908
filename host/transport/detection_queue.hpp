// Detections arrive in any order. They are summed at once, and their rows wait here until no earlier photon can follow.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "device_scene.hpp"
#include "result.hpp"
#include "workers.hpp"

namespace mcxcl {

class DetectionQueue {
public:
    /// The detectors' sums go into `result`.
    DetectionQueue(const Scene& scene, const kernel::Columns& columns, Result& result, Workers& workers);

    [[nodiscard]] std::size_t record_words() const { return record_words_; }
    [[nodiscard]] std::size_t waiting_rows() const { return waiting_rows_; }

    /// Takes whole records.
    void add(std::span<const kernel::Word> records);
    /// Rows of the photons before `end`, in order, once there are enough of them to be worth handing on.
    /// The records and `end` count from `first_photon`.
    PhotonTable release(std::uint64_t first_photon, kernel::Word end);
    /// All rows that are left. The next records may count from another photon.
    PhotonTable release_all(std::uint64_t first_photon);

private:
    /// The rows of a fixed range of photons, in any order, each after its photon's place in the range.
    using Bin = std::vector<kernel::Word>;

    void sum(std::span<const kernel::Word> records, DetectorTallies& detectors, std::span<ExactSum> slab_weights) const;
    void keep_rows(std::span<const kernel::Word> records);
    PhotonTable take_bins(std::size_t count, std::uint64_t first_photon, std::size_t fewest_rows);

    const Scene& scene_;
    kernel::Columns columns_;
    Result& result_;
    Workers& workers_;
    std::size_t record_words_;
    std::uint32_t row_cells_;
    std::deque<Bin> bins_;
    std::size_t first_bin_ = 0;
    std::size_t waiting_rows_ = 0;
};

}  // namespace mcxcl
