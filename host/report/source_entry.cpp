#include "source_entry.hpp"

#include <algorithm>
#include <cmath>

#include "voxel_range.hpp"

namespace mcxcl {

namespace {

using Place = std::array<double, 3>;

/// The position of some types is a corner.
Place emitter_middle(const std::string& type, const Emitter& emitter, const Place& direction) {
    const bool across_beam = type.starts_with("fourierx");
    const bool two_sides = type == "planar" || type == "pattern" || type == "fourier" || type == "pencilarray";
    const bool one_side = type == "pattern3d" || type == "line" || type == "slit";
    const auto& side = emitter.param1;
    Place middle{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        double diagonal = across_beam || two_sides || one_side ? side.at(axis) : 0;
        if (two_sides) {
            diagonal += emitter.param2.at(axis);
        } else if (across_beam) {
            const auto next = (axis + 1) % 3;
            const auto last = (axis + 2) % 3;
            diagonal += (direction.at(next) * side.at(last) - direction.at(last) * side.at(next)) * side[3] /
                        std::hypot(side[0], side[1], side[2]);
        }
        middle.at(axis) = emitter.position.at(axis) + diagonal / 2;
    }
    return middle;
}

SourceEntry advanced(const SourceEntry& start, double distance, const Extent& grid) {
    SourceEntry entry = start;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        entry.position.at(axis) += distance * start.direction.at(axis);
        entry.voxel.at(axis) =
            static_cast<std::uint32_t>(std::clamp(entry.position.at(axis), 0.0, grid.at(axis) - 1.0));
    }
    return entry;
}

}  // namespace

SourceEntry source_entry(const Scene& scene, const Emitter& emitter) {
    const Extent& grid = scene.volume.size;
    SourceEntry start;
    const double length = std::hypot(double{emitter.direction[0]}, emitter.direction[1], emitter.direction[2]);
    std::ranges::transform(emitter.direction, start.direction.begin(), [=](double part) { return part / length; });
    start.position = emitter_middle(scene.source.type, emitter, start.direction);

    double enters = 0;
    double leaves = HUGE_VAL;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (const double speed = start.direction.at(axis); speed != 0) {
            const double low = -start.position.at(axis) / speed;
            const double high = (grid.at(axis) - start.position.at(axis)) / speed;
            enters = std::max(enters, std::min(low, high));
            leaves = std::min(leaves, std::max(low, high));
        }
    }
    constexpr double step = 0.25;
    for (double distance = enters; distance <= leaves; distance += step) {
        const auto entry = advanced(start, distance, grid);
        if (scene.volume.label(voxel_index(grid, entry.voxel)) != 0) {
            return entry;
        }
    }
    return advanced(start, 0, grid);
}

}  // namespace mcxcl
