#include "region.hpp"

namespace mcxcl {

namespace {

bool contains(const Region& region, const Volume& volume, std::uint64_t voxel) {
    const auto label = volume.label(voxel);
    if (region.label == Region::any_tissue ? label == 0 : label != region.label) {
        return false;
    }
    for (std::size_t axis = 0; axis < volume.size.size(); ++axis) {
        const auto index = voxel % volume.size[axis];
        if (index < region.first[axis] || index >= region.end[axis]) {
            return false;
        }
        voxel /= volume.size[axis];
    }
    return true;
}

}  // namespace

bool has_voxels(const Region& region, const Volume& volume) {
    const auto voxels = volume.voxel_count();
    for (std::uint64_t voxel = 0; voxel < voxels; ++voxel) {
        if (contains(region, volume, voxel)) {
            return true;
        }
    }
    return false;
}

Field region_sum(const Region& region, const Scene& scene, const Field& field) {
    const auto voxels = scene.volume.voxel_count();
    WideInteger total;
    field.visit([&](std::uint64_t cell, std::span<const WideInteger> sums) {
        for (const auto& sum : sums) {
            if (sum != WideInteger{} && contains(region, scene.volume, cell / scene.source.pattern_count % voxels)) {
                total += sum;
            }
            ++cell;
        }
    });
    Field one(1);
    one.add(0, std::span(&total, 1));
    return one;
}

}  // namespace mcxcl
