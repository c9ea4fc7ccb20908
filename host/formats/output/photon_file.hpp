// Detected photons and trajectories: in JData if the settings' format is JNIfTI, and else in MCX's binary form.
#pragma once

#include <ostream>

#include "output_settings.hpp"
#include "result.hpp"
#include "scene.hpp"

namespace mcxcl {

void write_detections(const Scene& scene, const Result& result, const OutputSettings& settings, std::ostream& stream);
void write_trajectories(const Scene& scene, const Result& result, const OutputSettings& settings, std::ostream& stream);

}  // namespace mcxcl
