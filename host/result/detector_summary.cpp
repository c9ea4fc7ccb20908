#include "detector_summary.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "host_memory.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

double ratio(double numerator, double denominator) {
    return denominator == 0 ? undefined : numerator / denominator;
}

/// Of the detected weight. Each launched photon is one sample, and scores 0 if this detector does not see it.
double standard_error(const DetectorSums& sums, std::uint64_t launched_photons) {
    const auto count = static_cast<double>(launched_photons);
    const double weight = sums.weight.value();
    const double squared_deviations = std::max(sums.weight_squared.value() - weight * weight / count, 0.0);
    return std::sqrt(squared_deviations * ratio(count, count - 1));
}

/// `sums` is empty for a detector that saw nothing.
std::vector<double> scaled_sums(const std::vector<ExactSum>& sums, std::size_t count, double factor) {
    std::vector<double> values(count, 0 * std::abs(factor));
    std::ranges::transform(sums, values.begin(), [factor](const ExactSum& sum) { return sum.value() * factor; });
    return values;
}

std::vector<double> autocorrelation(const Scene& scene, const DetectorSums& sums) {
    if (!scene.recording.correlation) {
        return {};
    }
    auto g1 = sums.decay.remaining_weights(scene.recording.correlation->lags);
    // The histogram's own total makes g1(0) exactly 1.
    const double whole = sums.decay.remaining_weights({0.0}).front();
    std::ranges::transform(g1, g1.begin(), [whole](double weight) { return ratio(weight, whole); });
    return g1;
}

}  // namespace

std::string detector_name(int detector) {
    return detector == face_detector ? "faces" : std::to_string(detector);
}

std::vector<int> detector_numbers(const Scene& scene) {
    if (scene.source.detector_emitters > 0) {
        return {};
    }
    std::vector<int> numbers(scene.detectors.size());
    std::iota(numbers.begin(), numbers.end(), 1);
    if (std::ranges::any_of(scene.faces, &Face::detects)) {
        numbers.push_back(face_detector);
    }
    return numbers;
}

DetectorSummary summarize_detector(const Scene& scene, const Result& result, int detector) {
    static const DetectorSums nothing;
    const auto found = result.detectors.sums().find(detector);
    const DetectorSums& sums = found == result.detectors.sums().end() ? nothing : found->second;
    const double per_launched = scene.replay ? undefined : ratio(result.weight_unit, result.energies().launched);
    const double error = standard_error(sums, result.photons);
    const double mean_millimetres = ratio(scene.voxel_size, sums.weight.value());
    return {.detector = detector,
            .photons = sums.photons,
            .intensity = sums.weight.value() * per_launched,
            .intensity_error = error * std::abs(per_launched),
            .relative_error = sums.weight.value() == 0 ? HUGE_VAL : error / std::abs(sums.weight.value()),
            .mean_time = sums.weighted_time.value() * mean_millimetres / light_speed,
            .mean_paths = scaled_sums(sums.weighted_paths, scene.media.size() - 1, mean_millimetres),
            .curve = scaled_sums(sums.curve, time_bins(scene).count, per_launched),
            .g1 = autocorrelation(scene, sums)};
}

std::vector<DetectorSummary> summarize_detectors(const Scene& scene, const Result& result) {
    const auto numbers = detector_numbers(scene);
    const auto lags = scene.recording.correlation ? scene.recording.correlation->lags.size() : 0;
    const auto bytes =
        checked_product({numbers.size(), scene.media.size() + time_bins(scene).count + lags, sizeof(double)});
    if (bytes > mebibyte) {
        require_host_memory(bytes, "the detectors' curves and paths");
    }
    std::vector<DetectorSummary> summaries(numbers.size());
    std::ranges::transform(numbers, summaries.begin(),
                           [&](int detector) { return summarize_detector(scene, result, detector); });
    return summaries;
}

}  // namespace mcxcl
