// The labels with the detectors marked on them, for checking a scene by eye. The marks play no part in detection.
#pragma once

#include <cstdint>
#include <ostream>
#include <span>

#include "output_settings.hpp"
#include "scene.hpp"

namespace mcxcl {

/// Fills `voxels`, x fastest, with the labels, which have the mark in bit 31.
void fill_marked_labels(const Scene& scene, std::span<std::uint32_t> voxels);

/// JNIfTI if the settings' format is one of its two, and else NIfTI.
void write_marked_labels(const Scene& scene, const OutputSettings& settings, std::ostream& stream);

}  // namespace mcxcl
