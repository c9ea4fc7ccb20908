// How much of a voxel a sphere, a cylinder or a half space fills.
#pragma once

#include <array>
#include <limits>

#include "shapes.hpp"

namespace mcxcl {

/// In doubles, since a float does not resolve a voxel far from the origin.
using Double3 = std::array<double, 3>;

/// Rounded up, so that a voxel's corners are safely nearer to its centre.
inline constexpr double half_diagonal = 0.867;

/// The share of a voxel that has x . normal < offset, with x from its centre.
double share_below(const Double3& normal, double offset);
/// The offset that gives this share.
double offset_for_share(const Double3& normal, double share);

/// The part of a voxel that a solid fills.
struct Cover {
    double share = 0;
    /// The mean outward unit normal of the solid's largest face in the voxel.
    Double3 normal{};
    /// That face is flat and tilted. It then needs its plane even in a voxel that it only touches, since a beam along
    /// the voxel's edges would otherwise meet a step there.
    bool is_slope = false;
};

/// The points within a radius of a point or an axis, and between two planes across that axis.
class Solid {
public:
    explicit Solid(const shape::Sphere& sphere);
    explicit Solid(const shape::Cylinder& cylinder);
    /// A, B and C are not all zero.
    explicit Solid(const shape::UpperSpace& space);

    /// Negative inside. The surface is at least this far away.
    [[nodiscard]] double distance(const Double3& point) const;
    [[nodiscard]] Cover cover(const Double3& voxel_centre) const;

private:
    struct Place;
    struct Sums;
    static constexpr double unbounded = std::numeric_limits<double>::infinity();

    [[nodiscard]] Place locate(const Double3& point) const;
    void add_cube(const Double3& centre, double edge, double finest, Sums& sums) const;

    Double3 base_{};
    Double3 axis_{};  ///< a unit vector, or zero for a sphere
    double radius_ = unbounded;
    double curvature_ = 0;  ///< the sum of the round face's two
    double low_ = -unbounded;
    double high_ = unbounded;
};

}  // namespace mcxcl
