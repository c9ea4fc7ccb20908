#include "slice.hpp"

#include <algorithm>
#include <array>

#include "output_volume.hpp"
#include "parallel.hpp"

namespace mcxcl {

namespace {

/// Where a plane's voxels lie in the volume's arrays.
struct PlaneVoxels {
    std::uint64_t first, column_step, row_step;
    std::uint64_t columns, rows;

    PlaneVoxels(const Extent& grid, SlicePlane plane) : columns(grid.at(plane.across)), rows(grid.at(plane.up)) {
        const std::array<std::uint64_t, 3> steps{1, grid[0], std::uint64_t{grid[0]} * grid[1]};
        first = plane.index * steps.at(plane.normal());
        column_step = steps.at(plane.across);
        row_step = steps.at(plane.up);
    }

    [[nodiscard]] std::uint64_t at(std::uint64_t column, std::uint64_t row) const {
        return first + column * column_step + row * row_step;
    }
};

/// Sums add as they are. But a rate is per gate, and without a power each separate source has an energy of 1.
double merging_factor(const Scene& scene) {
    const Recording& recording = scene.recording;
    if (recording.power || recording.normalization == Normalization::none) {
        return 1;
    }
    const double gates = recording.quantity == Quantity::fluence_rate ? scene.gates.count : 1;
    return 1 / (gates * field_shape(scene).sources);
}

void average_row(const Scene& scene, const OutputVolume& volume, const PlaneVoxels& voxels, std::uint64_t cell_row,
                 Slice& slice) {
    const FieldShape& shape = volume.shape();
    const auto means = std::span(slice.values).subspan(cell_row * slice.columns, slice.columns);
    std::vector<double> counts(slice.columns);
    std::vector<double> line;
    for (auto row = cell_row * voxels.rows / slice.rows; row < (cell_row + 1) * voxels.rows / slice.rows; ++row) {
        line.assign(voxels.columns, 0);
        for (std::uint64_t field = 0; field < std::uint64_t{shape.gates} * shape.sources; ++field) {
            volume.add_line((field * scene.volume.voxel_count() + voxels.at(0, row)) * shape.patterns,
                            voxels.column_step * shape.patterns, line);
        }
        for (std::uint64_t column = 0; column < voxels.columns; ++column) {
            // Outside the tissue a voxel can hold reflectance, which is another quantity.
            if (scene.volume.label(voxels.at(column, row)) != 0) {
                const auto cell = column * slice.columns / voxels.columns;
                means[cell] += line[column];
                ++counts[cell];
            }
        }
    }
    const double factor = merging_factor(scene);
    for (std::size_t cell = 0; cell < means.size(); ++cell) {
        means[cell] *= factor / std::max(counts[cell], 1.0);
    }
}

}  // namespace

Slice cut_slice(const Scene& scene, const Result& result, SlicePlane plane, std::uint32_t most_columns,
                std::uint32_t most_rows) {
    const Extent& grid = scene.volume.size;
    const PlaneVoxels voxels(grid, plane);
    Slice slice{std::min(grid.at(plane.across), most_columns), std::min(grid.at(plane.up), most_rows)};
    for (std::uint64_t row = 0; row < slice.rows; ++row) {
        for (std::uint64_t column = 0; column < slice.columns; ++column) {
            slice.labels.push_back(scene.volume.label(voxels.at((2 * column + 1) * voxels.columns / slice.columns / 2,
                                                                (2 * row + 1) * voxels.rows / slice.rows / 2)));
        }
    }
    if (scene.recording.volume) {
        const OutputVolume volume(scene, result);
        slice.values.resize(slice.labels.size());
        parallel_for(slice.rows, [&](std::size_t row) { average_row(scene, volume, voxels, row, slice); });
    }
    return slice;
}

}  // namespace mcxcl
