#include "detector_tallies.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace mcxcl {

Gates time_bins(const Scene& scene) {
    constexpr std::uint32_t bins_for_one_gate = 100;
    const Gates& gates = scene.gates;
    const auto count = scene.recording.time_bins.value_or(gates.count > 1 ? gates.count : bins_for_one_gate);
    return {gates.start, gates.width * (static_cast<double>(gates.count) / count), count};
}

DetectorTallies::DetectorTallies(const Scene& scene)
    : bins_(time_bins(scene)), seconds_per_edge_(scene.voxel_size / light_speed) {
    if (const auto& correlation = scene.recording.correlation) {
        constexpr double nanometres_per_millimetre = 1e6;
        const double vacuum_wavenumber = 2 * std::numbers::pi * nanometres_per_millimetre / scene.wavelength;
        for (std::size_t medium = 1; medium < scene.media.size(); ++medium) {
            const double wavenumber = vacuum_wavenumber * scene.media[medium].n;
            rates_per_momentum_.push_back(2 * wavenumber * wavenumber * correlation->brownian.at(medium - 1));
        }
    }
}

DetectorSums& DetectorTallies::first_sight(int detector, std::size_t media) {
    DetectorSums& sums = sums_[detector];
    sums.weighted_paths.resize(media);
    sums.curve.resize(bins_.count);
    const auto place = static_cast<std::size_t>(detector - face_detector);
    shortcuts_.resize(std::max(shortcuts_.size(), place + 1));
    shortcuts_[place] = &sums;
    return sums;
}

void DetectorTallies::add(int detector, float weight, float time, std::span<const float> paths,
                          std::span<const float> momentum) {
    const auto place = static_cast<std::size_t>(detector - face_detector);
    DetectorSums& sums = place < shortcuts_.size() && shortcuts_[place] != nullptr
                             ? *shortcuts_[place]
                             : first_sight(detector, paths.size());
    ++sums.photons;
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
        sums.curve[static_cast<std::uint32_t>(std::min<double>(bin, bins_.count - 1))] += exact_weight;
    }
    if (!rates_per_momentum_.empty() && !momentum.empty()) {
        sums.decay.add(std::inner_product(momentum.begin(), momentum.end(), rates_per_momentum_.begin(), 0.0),
                       exact_weight);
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
    sums.decay.add(more.decay);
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
