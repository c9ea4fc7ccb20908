// The labels with the detectors marked on them, for checking a scene by eye. The marks play no part in detection.
#pragma once

#include <ostream>

#include "output_settings.hpp"
#include "scene.hpp"

namespace mcxcl {

/// JNIfTI if the settings' format is one of its two, and else NIfTI.
void write_marked_labels(const Scene& scene, const OutputSettings& settings, std::ostream& stream);

}  // namespace mcxcl
