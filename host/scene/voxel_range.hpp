#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "scene.hpp"

namespace mcxcl {

/// The voxels with first <= index < end on each axis. It begins as the whole grid and can only shrink.
struct VoxelRange {
    Extent first{};
    Extent end{};

    explicit VoxelRange(const Extent& grid) : end(grid) {}

    /// Keeps the indices with low <= index <= high.
    void clip(std::size_t axis, double low, double high) {
        const double start = std::clamp<double>(std::ceil(low), first[axis], end[axis]);
        end[axis] = static_cast<std::uint32_t>(std::clamp<double>(std::floor(high) + 1, start, end[axis]));
        first[axis] = static_cast<std::uint32_t>(start);
    }

    /// Keeps at least the voxels that come within `radius` of the segment, whatever the rounding.
    void clip_around(const Vector3& from, const Vector3& to, double radius) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double reach = radius * 1.001 + 2;
            clip(axis, std::min(from[axis], to[axis]) - reach, std::max(from[axis], to[axis]) + reach);
        }
    }

    [[nodiscard]] std::uint64_t count() const {
        return std::uint64_t{end[0] - first[0]} * (end[1] - first[1]) * (end[2] - first[2]);
    }
};

constexpr std::uint64_t voxel_index(const Extent& grid, const Extent& voxel) {
    return voxel[0] + grid[0] * (voxel[1] + std::uint64_t{grid[1]} * voxel[2]);
}

}  // namespace mcxcl
