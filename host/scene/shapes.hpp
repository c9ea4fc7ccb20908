// MCX's shape commands. Which of them follow the origin, and Subgrid's extra voxel, are as its users' inputs expect.
#pragma once

#include <cstdint>
#include <span>
#include <variant>

#include "scene.hpp"

namespace mcxcl {

namespace shape {

/// Moves the later boxes, subgrids and cylinders by -point.
struct Origin {
    Vector3 point{};
};
/// A new volume, full of the tag.
struct Grid {
    Extent size{};
};
struct Sphere {
    Vector3 centre{};
    float radius = 0;
};
struct Box {
    Vector3 corner{};
    Vector3 size{};
};
/// size + 1 voxels along each axis, from a corner that counts from 1.
struct Subgrid {
    Vector3 corner{};
    Vector3 size{};
};
/// Its ends differ.
struct Cylinder {
    Vector3 start{};
    Vector3 end{};
    float radius = 0;
};
/// A x + B y + C z > D.
struct UpperSpace {
    Vector4 coefficients{};
};
/// The planes from `first` to `last`, counted from 1.
struct Slab {
    std::size_t axis = 0;
    float first = 0;
    float last = 0;
};

}  // namespace shape

struct Shape {
    std::variant<shape::Origin, shape::Grid, shape::Sphere, shape::Box, shape::Subgrid, shape::Cylinder,
                 shape::UpperSpace, shape::Slab>
        form;
    std::uint32_t tag = 0;
};

/// `count` copies of `fill`, in the narrowest type that holds `largest`. Throws MemoryError if they would not fit.
Labels make_labels(std::uint64_t count, std::uint32_t largest, std::uint32_t fill = 0);

/// Draws in order, each shape over those before it. A voxel belongs to a shape if its centre does.
void draw_shapes(Volume& volume, std::span<const Shape> shapes);

}  // namespace mcxcl
