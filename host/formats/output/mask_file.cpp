#include "mask_file.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "host_memory.hpp"
#include "image_file.hpp"

namespace mcxcl {

namespace {

using Voxel = std::array<std::int64_t, 3>;

std::uint64_t voxel_index(const Extent& size, const Voxel& voxel) {
    return voxel[0] + size[0] * (voxel[1] + size[1] * voxel[2]);
}

/// A split voxel with tissue on one side only counts as that tissue.
std::uint32_t shown_label(const Volume& volume, std::uint64_t voxel) {
    const auto label = volume.label(voxel);
    return label == 0 && !volume.splits.empty() ? volume.splits[voxel].upper : label;
}

/// The label below any plane, or 0 beyond the grid.
std::uint32_t label_at(const Volume& volume, const Voxel& voxel) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (voxel[axis] < 0 || voxel[axis] >= volume.size[axis]) {
            return 0;
        }
    }
    return volume.label(voxel_index(volume.size, voxel));
}

bool is_surface(const Volume& volume, const Voxel& voxel) {
    if (const auto index = voxel_index(volume.size, voxel); volume.label(index) == 0) {
        return shown_label(volume, index) != 0;
    }
    for (int around = 0; around < 27; ++around) {
        if (label_at(volume, {voxel[0] + around % 3 - 1, voxel[1] + around / 3 % 3 - 1, voxel[2] + around / 9 - 1}) ==
            0) {
            return true;
        }
    }
    return false;
}

/// MCX's rule, by the voxel's nearest and farthest corners.
bool covers(const Detector& detector, const Voxel& voxel) {
    double nearest = 0;
    double farthest = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double low = static_cast<double>(voxel[axis]) - detector.position[axis];
        nearest += std::min(low * low, (low + 1) * (low + 1));
        farthest += std::max(low * low, (low + 1) * (low + 1));
    }
    return std::sqrt(nearest) < detector.radius + 0.5 && std::sqrt(farthest) <= detector.radius + std::numbers::sqrt3;
}

void mark_detector(const Volume& volume, const Detector& detector, std::vector<bool>& marks) {
    const auto bound = [&](std::size_t axis, double side) {
        const double position = detector.position[axis] + side * (detector.radius + 2);
        return static_cast<std::int64_t>(std::clamp<double>(position, 0, volume.size[axis]));
    };
    for (auto z = bound(2, -1); z < bound(2, 1); ++z) {
        for (auto y = bound(1, -1); y < bound(1, 1); ++y) {
            for (auto x = bound(0, -1); x < bound(0, 1); ++x) {
                if (covers(detector, {x, y, z}) && is_surface(volume, {x, y, z})) {
                    marks[voxel_index(volume.size, {x, y, z})] = true;
                }
            }
        }
    }
}

std::vector<bool> detector_marks(const Scene& scene) {
    require_host_memory(scene.volume.voxel_count() / 8, "the detector marks");
    std::vector<bool> marks(scene.volume.voxel_count());
    for (const auto& detector : scene.detectors) {
        if (detector.radius > 0) {
            mark_detector(scene.volume, detector, marks);
        }
    }
    return marks;
}

/// [2, Nx, Ny, Nz]: each voxel's label, then its mark.
template <typename Value>
JDataArray label_mark_pairs(std::string_view type, const Volume& volume, const std::vector<bool>& marks) {
    const auto fill = [&volume, &marks](std::uint64_t index, std::span<Value> values) {
        for (auto& value : values) {
            value =
                static_cast<Value>(index % 2 == 0 ? shown_label(volume, index / 2) : std::uint32_t{marks[index / 2]});
            ++index;
        }
    };
    return {type,
            {2, volume.size[0], volume.size[1], volume.size[2]},
            true,
            generated_source<Value>(2 * marks.size(), fill)};
}

std::uint32_t marked_label(const Volume& volume, const std::vector<bool>& marks, std::uint64_t voxel) {
    return shown_label(volume, voxel) | (marks[voxel] ? 1U << 31 : 0);
}

}  // namespace

void fill_marked_labels(const Scene& scene, std::span<std::uint32_t> voxels) {
    const auto marks = detector_marks(scene);
    for (std::uint64_t voxel = 0; voxel < voxels.size(); ++voxel) {
        voxels[voxel] = marked_label(scene.volume, marks, voxel);
    }
}

void write_marked_labels(const Scene& scene, const OutputSettings& settings, std::ostream& stream) {
    const Volume& volume = scene.volume;
    const auto marks = detector_marks(scene);
    const Provenance provenance{"labels and detector marks", "1", scene.seed};
    const double edge = scene.voxel_size;
    if (is_jdata(settings.format)) {
        const auto marked = [&](std::uint64_t voxel) { return marked_label(volume, marks, voxel); };
        write_jnifti({voxel_array<std::uint32_t>("uint32", volume.size, marked), {edge, edge, edge}, {}, provenance},
                     settings, stream);
        return;
    }
    const auto pairs = scene.media.size() - 1 <= std::numeric_limits<std::uint16_t>::max()
                           ? label_mark_pairs<std::uint16_t>("uint16", volume, marks)
                           : label_mark_pairs<std::uint32_t>("uint32", volume, marks);
    // An affine applies to the first three axes, which here are not x, y and z.
    write_nifti_header({pairs, {1, edge, edge, edge}, {}, provenance}, std::nullopt, true, stream);
    write_source(stream, pairs.bytes);
}

}  // namespace mcxcl
