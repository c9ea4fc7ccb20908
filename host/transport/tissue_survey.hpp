// What a scene's tissue is like on the whole, from a sample of its voxels. It decides only how fast a run is.
#pragma once

#include "scene.hpp"

namespace mcxcl {

/// The geometric mean of the scattering per voxel edge.
double typical_scattering(const Scene& scene);

/// The share of the tissue that lies well inside a region of one label.
double uniform_share(const Volume& volume);

}  // namespace mcxcl
