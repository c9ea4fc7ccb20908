#include "slice.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <memory>

#include "adjoint_jacobians.hpp"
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

/// Fills a line of zeros with the real or imaginary part of every `step`-th voxel from `first` on.
using LineReader = std::function<void(std::uint64_t first, std::uint64_t step, std::uint32_t part, std::span<double>)>;

/// Sums add as they are. But a rate is per gate, without a power each separate source has an energy of 1, and a replay
/// sum is a mean over its own slab's photons.
std::vector<double> merging_factors(const Scene& scene, const Result& result) {
    const Recording& recording = scene.recording;
    const FieldShape shape = field_shape(scene);
    std::vector<double> factors(shape.slabs(), 1);
    if (recording.power || recording.normalization == Normalization::none) {
        return factors;
    }
    const double gates = recording.quantity == Quantity::fluence_rate ? shape.gates : 1;
    std::ranges::fill(factors, 1 / (gates * shape.sources));
    if (is_replay_sum(recording.quantity)) {
        ExactSum total;
        for (const auto& weight : result.slab_weights) {
            total += weight;
        }
        std::ranges::transform(result.slab_weights, factors.begin(), [whole = total.value()](const ExactSum& weight) {
            return whole == 0 ? 0 : weight.value() / whole;
        });
    }
    return factors;
}

LineReader merged_lines(const Scene& scene, const Result& result) {
    return [volume = OutputVolume(scene, result), factors = merging_factors(scene, result),
            voxels = scene.volume.voxel_count()](std::uint64_t first, std::uint64_t step, std::uint32_t part,
                                                 std::span<double> line) {
        const FieldShape& shape = volume.shape();
        std::vector<double> one_slab;
        for (std::uint64_t slab = 0; slab < shape.slabs(); ++slab) {
            one_slab.assign(line.size(), 0);
            for (std::uint32_t gate = 0; gate < shape.gates; ++gate) {
                const auto field = (part * shape.slabs() + slab) * shape.gates + gate;
                volume.add_line((field * voxels + first) * shape.patterns, step * shape.patterns, one_slab);
            }
            for (std::size_t column = 0; column < line.size(); ++column) {
                line[column] += factors[slab] * one_slab[column];
            }
        }
    };
}

LineReader first_jacobian_lines(const Scene& scene, const Result& result) {
    return [jacobians = std::make_shared<AdjointJacobians>(scene, result)](std::uint64_t first, std::uint64_t step,
                                                                           std::uint32_t part, std::span<double> line) {
        first += part * (jacobians->shape().cell_count() / jacobians->shape().parts);
        std::vector<float> values(line.size());
        const std::size_t run = step == 1 ? values.size() : 1;
        for (std::size_t column = 0; column < values.size(); column += run) {
            jacobians->read(first + column * step, std::span(values).subspan(column, run));
        }
        std::ranges::copy(values, line.begin());
    };
}

void average_row(const Scene& scene, const LineReader& read, const PlaneVoxels& voxels, std::uint64_t cell_row,
                 Slice& slice) {
    const auto means = std::span(slice.values).subspan(cell_row * slice.columns, slice.columns);
    std::vector<double> counts(slice.columns);
    std::vector<double> line;
    std::vector<double> imaginary;
    for (auto row = cell_row * voxels.rows / slice.rows; row < (cell_row + 1) * voxels.rows / slice.rows; ++row) {
        line.assign(voxels.columns, 0);
        read(voxels.at(0, row), voxels.column_step, 0, line);
        if (scene.is_complex()) {
            imaginary.assign(voxels.columns, 0);
            read(voxels.at(0, row), voxels.column_step, 1, imaginary);
            std::ranges::transform(line, imaginary, line.begin(), [](double x, double y) { return std::hypot(x, y); });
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
    for (std::size_t cell = 0; cell < means.size(); ++cell) {
        means[cell] /= std::max(counts[cell], 1.0);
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
        const auto read = (scene.recording.adjoint.empty() ? merged_lines : first_jacobian_lines)(scene, result);
        slice.values.resize(slice.labels.size());
        parallel_for(slice.rows, [&](std::size_t row) { average_row(scene, read, voxels, row, slice); });
    }
    return slice;
}

}  // namespace mcxcl
