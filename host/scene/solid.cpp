#include "solid.hpp"

#include <algorithm>
#include <cmath>

#include "vector_algebra.hpp"

namespace mcxcl {

namespace {

/// The volume of a unit cube below a plane of one direction: a piecewise cubic in the plane's offset.
class CubeCut {
public:
    explicit CubeCut(const Double3& normal) {
        const double x = std::abs(normal[0]);
        const double y = std::abs(normal[1]);
        const double z = std::abs(normal[2]);
        least_ = std::min({x, y, z});
        middle_ = std::max(std::min(x, y), std::min(std::max(x, y), z));
        most_ = std::max({x, y, z});
    }

    /// The offset of the last corner.
    [[nodiscard]] double reach() const { return (least_ + middle_ + most_) / 2; }

    [[nodiscard]] double share(double offset) const {
        const double smaller = corner_share(reach() - std::abs(offset));
        return offset > 0 ? 1 - smaller : smaller;
    }

private:
    /// Each branch is taken only where it divides by no component that is zero.
    [[nodiscard]] double corner_share(double depth) const {
        if (depth <= 0) {
            return 0;
        }
        if (depth >= least_ + middle_) {
            return (depth - (least_ + middle_) / 2) / most_;
        }
        const auto tip = [this](double height) {
            return height > 0 ? height * height * height / (6 * least_ * middle_ * most_) : 0;
        };
        if (depth < least_) {
            return tip(depth);
        }
        const double wedge = (depth * (depth - least_) + least_ * least_ / 3) / (2 * middle_ * most_);
        return wedge - tip(depth - middle_) - tip(depth - most_);
    }

    double least_, middle_, most_;
};

Double3 widened(const Vector3& vector) {
    return {vector[0], vector[1], vector[2]};
}

}  // namespace

double share_below(const Double3& normal, double offset) {
    return CubeCut(normal).share(offset);
}

double offset_for_share(const Double3& normal, double share) {
    const CubeCut cut(normal);
    double offset = 0;
    double step = cut.reach();
    for (int halving = 0; halving < 18; ++halving) {  // finer than a Split holds it
        step /= 2;
        offset += std::copysign(step, share - cut.share(offset));
    }
    return offset;
}

struct Solid::Place {
    double along = 0;
    Double3 across{};
    double from_axis = 0;
};

/// Of the round face, the low end and the high end: the area, and the normal summed over it.
struct Solid::Sums {
    double volume = 0;
    std::array<double, 3> areas{};
    Double3 round_normal{};
};

Solid::Solid(const shape::Sphere& sphere)
    : base_(widened(sphere.centre)), radius_(sphere.radius), curvature_(2 / radius_) {}

Solid::Solid(const shape::Cylinder& cylinder)
    : base_(widened(cylinder.start)), radius_(cylinder.radius), curvature_(1 / radius_), low_(0) {
    const auto span = difference(widened(cylinder.end), base_);
    high_ = length(span);
    axis_ = scaled(span, 1 / high_);
}

Solid::Solid(const shape::UpperSpace& space) {
    const Double3 normal{space.coefficients[0], space.coefficients[1], space.coefficients[2]};
    axis_ = scaled(normal, 1 / length(normal));
    low_ = space.coefficients[3] / length(normal);
}

Solid::Place Solid::locate(const Double3& point) const {
    const auto offset = difference(point, base_);
    const double along = dot(offset, axis_);
    const auto across = difference(offset, scaled(axis_, along));
    return {along, across, length(across)};
}

double Solid::distance(const Double3& point) const {
    const auto place = locate(point);
    return std::max({place.from_axis - radius_, low_ - place.along, place.along - high_});
}

/// Halves a cube that the surface may cut, until the round face is nearly flat in it.
void Solid::add_cube(const Double3& centre, double edge, double finest, Sums& sums) const {
    const double depth = -distance(centre);
    if (std::abs(depth) > edge * half_diagonal) {
        sums.volume += depth > 0 ? edge * edge * edge : 0;
        return;
    }
    if (edge > finest) {
        for (unsigned octant = 0; octant < 8; ++octant) {
            const auto side = [&](unsigned bit) { return (octant & bit) != 0 ? edge / 4 : -edge / 4; };
            add_cube(difference(centre, {side(1), side(2), side(4)}), edge / 2, finest, sums);
        }
        return;
    }
    const auto place = locate(centre);
    const Double3 outward = place.from_axis > 0 ? scaled(place.across, 1 / place.from_axis) : Double3{1, 0, 0};
    const CubeCut round(outward);
    const CubeCut flat(axis_);
    // A tangent plane lies outside the face, by this much on average over a cube.
    const double sag = edge * edge * curvature_ / 24;
    const std::array offsets{(radius_ - sag - place.from_axis) / edge, (place.along - low_) / edge,
                             (high_ - place.along) / edge};
    const double within_round = round.share(offsets[0]);
    const double between_ends = flat.share(offsets[1]) + flat.share(offsets[2]) - 1;
    const auto area = [edge](const CubeCut& cut, double offset) {
        return (cut.share(offset + 0.125) - cut.share(offset - 0.125)) * 4 * edge * edge;
    };
    const double round_area = area(round, offsets[0]) * between_ends;
    sums.volume += within_round * between_ends * edge * edge * edge;
    sums.areas[0] += round_area;
    sums.areas[1] += area(flat, offsets[1]) * within_round;
    sums.areas[2] += area(flat, offsets[2]) * within_round;
    sums.round_normal = difference(sums.round_normal, scaled(outward, -round_area));
}

Cover Solid::cover(const Double3& voxel_centre) const {
    const auto place = locate(voxel_centre);
    const bool near_round = std::abs(place.from_axis - radius_) <= half_diagonal;
    Sums sums;
    add_cube(voxel_centre, 1, near_round ? std::clamp(radius_ / 3, 1.0 / 32, 0.5) : 1, sums);
    // An end that lies in a face of the voxel needs no plane.
    const double corner = CubeCut(axis_).reach();
    const bool is_tilted = corner > 0.5001;
    const double reach = corner + (is_tilted ? 1e-4 : -1e-6);
    const double low_area = std::abs(place.along - low_) < reach ? sums.areas[1] : 0;
    const double high_area = std::abs(place.along - high_) < reach ? sums.areas[2] : 0;
    if (std::max(low_area, high_area) > sums.areas[0]) {
        return {sums.volume, scaled(axis_, low_area > high_area ? -1.0 : 1.0), is_tilted};
    }
    // A face that closes on itself within the voxel has no mean normal. Its volume then goes to the side it is on.
    const bool closed = length(sums.round_normal) <= 0.05 * sums.areas[0];
    for (const auto& normal : {closed ? Double3{} : sums.round_normal, place.across, cross(axis_, {1, 1, 1})}) {
        if (length(normal) > 0) {
            return {sums.volume, scaled(normal, 1 / length(normal))};
        }
    }
    return {sums.volume, {1, 0, 0}};
}

}  // namespace mcxcl
