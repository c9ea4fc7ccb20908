// What each detector measured, in physical units.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "result.hpp"
#include "scene.hpp"

namespace mcxcl {

/// Means are weighted by the photons' weights at detection, and are NaN for a detector that saw no light.
/// A replay launches only detected photons, so its intensities, their errors and its curves are NaN.
struct DetectorSummary {
    int detector = 0;  ///< from 1, or `face_detector`
    std::uint64_t photons = 0;
    double intensity = 0;            ///< detected weight per launched energy
    double intensity_error = 0;      ///< its standard error; NaN for a run of one photon
    double relative_error = 0;       ///< of the detected weight; infinite if that is 0
    double mean_time = 0;            ///< s
    std::vector<double> mean_paths;  ///< mm, from medium 1 on
    /// The part of the intensity in each of `time_bins(scene)`. Light that arrives before the first is in none.
    std::vector<double> curve;
    /// The field's autocorrelation at each of the scene's lags. Empty unless the scene asks for it.
    std::vector<double> g1;
};

/// "3", or "faces".
std::string detector_name(int detector);

/// The spheres in their order, then `face_detector` if any face detects. None if the detectors are also sources,
/// since what they then see is no measurement.
std::vector<int> detector_numbers(const Scene& scene);

DetectorSummary summarize_detector(const Scene& scene, const Result& result, int detector);

/// One for each of `detector_numbers(scene)`. Throws MemoryError if all their curves together do not fit the host.
std::vector<DetectorSummary> summarize_detectors(const Scene& scene, const Result& result);

}  // namespace mcxcl
