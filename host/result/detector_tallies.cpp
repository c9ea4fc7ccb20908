#include "detector_tallies.hpp"

#include <algorithm>

namespace mcxcl {

Gates time_bins(const Scene& scene) {
    constexpr std::uint32_t bins_for_one_gate = 100;
    const Gates& gates = scene.gates;
    const auto count = scene.recording.time_bins.value_or(gates.count > 1 ? gates.count : bins_for_one_gate);
    return {gates.start, gates.width * (static_cast<double>(gates.count) / count), count};
}

DetectorTallies::DetectorTallies(const Scene& scene)
    : bins_(time_bins(scene)), seconds_per_edge_(scene.voxel_size / light_speed) {}

void DetectorTallies::add(int detector, float weight, float time, std::span<const float> paths,
                          std::span<const float> /*momentum*/) {
    DetectorSums& sums = sums_[detector];
    if (sums.photons++ == 0) {
        sums.weighted_paths.resize(paths.size());
        sums.curve.resize(bins_.count);
    }
    const double exact_weight = weight;
    sums.weight += exact_weight;
    sums.weight_squared += exact_weight * exact_weight;
    sums.weighted_time += exact_weight * time;
    for (std::size_t medium = 0; medium < paths.size(); ++medium) {
        if (paths[medium] != 0) {
            sums.weighted_paths[medium] += exact_weight * paths[medium];
        }
    }
    const double bin = (time * seconds_per_edge_ - bins_.start) / bins_.width;
    if (bin >= 0) {
        // No photon outlives the last bin, but its time can round past the end.
        sums.curve[static_cast<std::size_t>(std::min<double>(bin, bins_.count - 1))] += exact_weight;
    }
}

void DetectorTallies::add(int detector, const DetectorSums& more) {
    DetectorSums& sums = sums_[detector];
    sums.photons += more.photons;
    sums.weight += more.weight;
    sums.weight_squared += more.weight_squared;
    sums.weighted_time += more.weighted_time;
    add_each(sums.weighted_paths, more.weighted_paths);
    add_each(sums.curve, more.curve);
}

void DetectorTallies::add(const DetectorTallies& other) {
    for (const auto& [detector, more] : other.sums_) {
        add(detector, more);
    }
}

std::uint64_t DetectorTallies::photons() const {
    std::uint64_t count = 0;
    for (const auto& entry : sums_) {
        count += entry.second.photons;
    }
    return count;
}

}  // namespace mcxcl
