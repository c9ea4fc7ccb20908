// Sources, detectors and detecting faces on a slice.
#pragma once

#include <span>

#include "plot_frame.hpp"
#include "slice.hpp"
#include "source_entry.hpp"

namespace mcxcl {

/// The frame's scales are in mm. Optodes beside the plane are projected onto it, and dashed.
void draw_optodes(Canvas& canvas, const PlotFrame& frame, SlicePlane plane, const Scene& scene,
                  std::span<const SourceEntry> sources);

/// One line that explains the marks.
void draw_optode_key(Canvas& canvas, Point start, const Scene& scene);

}  // namespace mcxcl
