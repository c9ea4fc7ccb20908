// Pictures of a result. Each function returns the bytes of a PNG file.
#pragma once

#include <string>

#include "result.hpp"
#include "scene.hpp"

namespace mcxcl {

/// Three slices through the first source, or the one plane of a two-dimensional scene. They show the volume output,
/// or the media if that is not recorded.
std::string slice_figure(const Scene& scene, const Result& result);

/// The time-of-flight curves of the brightest detectors.
std::string curve_figure(const Scene& scene, const Result& result);

/// g1 of the brightest detectors, against the logarithm of the lag.
std::string correlation_figure(const Scene& scene, const Result& result);

}  // namespace mcxcl
