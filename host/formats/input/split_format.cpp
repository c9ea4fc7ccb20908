// MCX's `svmc`: eight bytes for each voxel, which give two labels and the plane between them.
#include <cmath>

#include "host_memory.hpp"
#include "media_format.hpp"
#include "shapes.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

struct SplitRecord {
    std::uint8_t lower, upper;
    std::array<std::uint8_t, 3> point, normal;
};

/// The point counts from the voxel's corner in 255ths, and each byte of the normal spans -1 to 1.
Split split_of(const SplitRecord& record) {
    const auto along = [&](std::size_t axis) { return 2 * record.normal.at(axis) - 255; };
    const double scale = Split::unit / std::hypot(along(0), along(1), along(2));
    Split split{record.upper};
    double offset = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        split.normal.at(axis) = static_cast<std::int16_t>(std::lround(scale * along(axis)));
        offset += scale * along(axis) * (record.point.at(axis) / 255.0 - 0.5);
    }
    split.offset = static_cast<std::int16_t>(std::lround(offset));
    return split;
}

}  // namespace

void decode_splits(VoxelRecords& records, Scene& scene) {
    auto& volume = scene.volume;
    volume.labels = make_labels(volume.voxel_count(), UINT8_MAX);
    auto& labels = std::get<std::vector<std::uint8_t>>(volume.labels);
    for (std::uint64_t voxel = 0; voxel < labels.size(); ++voxel) {
        const auto record = records.values.as<SplitRecord>(voxel);
        labels[voxel] = record.lower;
        if (record.upper == 0 || record.upper == record.lower) {
            continue;
        }
        if (volume.splits.empty()) {
            require_host_memory(checked_product({labels.size(), sizeof(Split)}), "the split voxels");
            volume.splits.resize(labels.size());
        }
        volume.splits[voxel] = split_of(record);
    }
}

}  // namespace mcxcl
