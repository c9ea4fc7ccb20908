// What each detector has seen, as exact sums. They are kept whether or not the photons' rows are.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "decay_rates.hpp"
#include "exact_sum.hpp"
#include "scene.hpp"

namespace mcxcl {

/// The number that stands for all detecting faces together. Spheres count from 1.
inline constexpr int face_detector = -1;

/// The bins of a scene's time-of-flight curves.
Gates time_bins(const Scene& scene);

/// Weights are in Result::weight_unit, lengths in voxel edges, and times in the edges that light covers in a vacuum.
struct DetectorSums {
    std::uint64_t photons = 0;
    ExactSum weight;
    ExactSum weight_squared;
    ExactSum weighted_time;
    std::vector<ExactSum> weighted_paths;  ///< from medium 1 on
    std::vector<ExactSum> curve;           ///< the weight in each time bin
    DecayRates decay;                      ///< in 1/s; only if the scene asks for correlation

    bool operator==(const DetectorSums&) const = default;
};

class DetectorTallies {
public:
    DetectorTallies() = default;
    explicit DetectorTallies(const Scene& scene);
    DetectorTallies(DetectorTallies&&) = default;
    DetectorTallies& operator=(DetectorTallies&&) = default;

    /// `momentum` is the transfer in each medium if the scene asks for correlation, and otherwise empty.
    void add(int detector, float weight, float time, std::span<const float> paths,
             std::span<const float> momentum = {});
    void add(int detector, const DetectorSums& more);
    void add(const DetectorTallies& other);

    /// Only the detectors that have seen a photon.
    [[nodiscard]] const std::map<int, DetectorSums>& sums() const { return sums_; }

    /// Seen by any detector.
    [[nodiscard]] std::uint64_t photons() const;

    bool operator==(const DetectorTallies& other) const { return sums_ == other.sums_; }

private:
    DetectorSums& first_sight(int detector, std::size_t media);

    Gates bins_;
    double seconds_per_edge_ = 0;
    std::vector<double> rates_per_momentum_;  ///< of each medium; empty without correlation
    std::map<int, DetectorSums> sums_;
    std::vector<DetectorSums*> shortcuts_;  ///< into the map, from `face_detector` on; null until a photon is added
};

}  // namespace mcxcl
