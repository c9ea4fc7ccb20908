// What drawing in whole voxels and in split voxels have in common.
#pragma once

#include "parallel.hpp"
#include "shapes.hpp"
#include "vector_algebra.hpp"
#include "voxel_range.hpp"

namespace mcxcl {

/// Changes the labels' type if it does not hold `largest`.
void widen_labels(Labels& labels, std::uint32_t largest);

/// Draws in whole voxels, or moves the origin.
void draw_shape(Volume& volume, const Shape& shape, Vector3& origin);

inline shape::Cylinder moved(const shape::Cylinder& cylinder, const Vector3& origin) {
    return {difference(cylinder.start, origin), difference(cylinder.end, origin), cylinder.radius};
}

/// Calls `paint` with the labels from x = 0 on, y and z, for each row of the range, once the labels can hold the tag.
/// Starting threads costs more than a small shape does, and a scene may have thousands of those.
template <typename Paint>
void paint_rows(Volume& volume, const VoxelRange& range, std::uint32_t tag, std::uint64_t most_for_one_thread,
                const Paint& paint) {
    if (range.count() == 0) {
        return;
    }
    widen_labels(volume.labels, tag);
    const auto paint_plane = [&](std::size_t plane) {
        const auto z = static_cast<std::uint32_t>(range.first[2] + plane);
        for (auto y = range.first[1]; y < range.end[1]; ++y) {
            std::visit([&](auto& labels) { paint(&labels[voxel_index(volume.size, {0, y, z})], y, z); }, volume.labels);
        }
    };
    const std::size_t planes = range.end[2] - range.first[2];
    if (range.count() > most_for_one_thread) {
        parallel_for(planes, paint_plane);
        return;
    }
    for (std::size_t plane = 0; plane < planes; ++plane) {
        paint_plane(plane);
    }
}

}  // namespace mcxcl
