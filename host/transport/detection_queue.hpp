// Detections arrive in any order. They wait here until no earlier photon can follow, and leave in photon order.
#pragma once

#include <cstdint>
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
    [[nodiscard]] std::size_t size() const { return records_.size() / record_words_; }

    /// Takes whole records.
    void add(std::span<const kernel::Word> records);
    /// Sums and forgets the detections of the photons before `end`, and returns their rows if the scene records them.
    /// The records and `end` count from `first_photon`.
    PhotonTable release(std::uint64_t first_photon, kernel::Word end);

private:
    [[nodiscard]] std::span<const kernel::Word> record(std::size_t index) const;
    [[nodiscard]] kernel::Word photon(std::size_t index) const;
    std::size_t set_aside(kernel::Word end);
    void sum(std::size_t first, std::size_t end, DetectorTallies& detectors, std::span<ExactSum> slab_weights) const;
    [[nodiscard]] PhotonTable rows_from(std::size_t first, std::uint64_t first_photon) const;

    const Scene& scene_;
    kernel::Columns columns_;
    Result& result_;
    Workers& workers_;
    std::size_t record_words_;
    std::vector<kernel::Word> records_;
};

}  // namespace mcxcl
