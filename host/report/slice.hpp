// One plane of the volume, reduced to no more cells than a picture has pixels.
#pragma once

#include <cstdint>
#include <vector>

#include "result.hpp"
#include "scene.hpp"

namespace mcxcl {

struct SlicePlane {
    std::size_t across = 0;  ///< the axes, as 0, 1 or 2
    std::size_t up = 1;
    std::uint32_t index = 0;  ///< of the voxels along the third axis

    [[nodiscard]] std::size_t normal() const { return 3 - across - up; }
};

/// Arrays have the column fastest.
struct Slice {
    std::uint32_t columns = 0;
    std::uint32_t rows = 0;
    std::vector<std::uint32_t> labels;  ///< of each cell's middle voxel
    /// The mean over each cell's tissue voxels of what a run with one gate, pooled detectors and summed sources would
    /// store for the first pattern, or of the first adjoint Jacobian. Complex values count by their amplitude. Empty if
    /// the volume is not recorded.
    std::vector<double> values;
};

/// Reads only the plane's voxels, a line at a time.
Slice cut_slice(const Scene& scene, const Result& result, SlicePlane plane, std::uint32_t most_columns,
                std::uint32_t most_rows);

}  // namespace mcxcl
