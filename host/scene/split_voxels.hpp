// Drawing shapes with their true surfaces, where draw_shapes gives them steps.
#pragma once

#include <span>

#include "shapes.hpp"

namespace mcxcl {

/// Draws in order, each shape over those before it. A voxel that the surface of a sphere, a cylinder or an upper space
/// cuts gets a plane, which has the surface's normal and leaves each side its true volume. Other shapes fill whole
/// voxels. The volume is left without splits if no voxel needs one. Throws MemoryError if they would not fit.
void split_voxels(Volume& volume, std::span<const Shape> shapes);

}  // namespace mcxcl
