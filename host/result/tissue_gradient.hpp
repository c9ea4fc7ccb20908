// Derivatives of a field by finite differences that stay inside the tissue.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "field.hpp"
#include "volume.hpp"

namespace mcxcl {

/// For a run of voxels that follow one another. Differences are central, and one-sided at the tissue's surface, of
/// second order where two voxels of tissue lie behind it. The derivative is 0 in label 0, and across a sheet one voxel
/// thick.
class TissueGradient {
public:
    TissueGradient(const Volume& volume, std::uint64_t first, std::size_t count);

    /// How far along the volume's arrays a voxel's derivatives look.
    static std::uint64_t reach(const Volume& volume) { return std::uint64_t{2} * volume.size[0] * volume.size[1]; }

    /// Per voxel edge, of the volume that begins at cell `start` of the field.
    void read(const Field& field, std::uint64_t start, std::size_t axis, std::span<double> slopes) const;

private:
    /// A voxel of the run where the central difference does not apply.
    struct Edge {
        std::uint32_t index;
        std::int8_t inwards;  ///< 1 or -1
        std::uint8_t depth;   ///< the voxels of tissue that follow that way, up to 2
    };

    template <typename Label>
    void find_edges(const std::vector<Label>& labels, std::size_t count);
    [[nodiscard]] double one_sided(const Field& field, std::uint64_t start, std::size_t axis, const Edge& edge) const;

    Extent size_;
    std::array<std::uint64_t, 3> strides_;
    std::uint64_t voxels_;
    std::uint64_t first_;
    std::array<std::vector<Edge>, 3> edges_;
    std::vector<std::uint32_t> outside_;
};

}  // namespace mcxcl
