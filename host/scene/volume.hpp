// The voxel grid and what fills it. Voxel (i, j, k) is the cube [i, i+1) x [j, j+1) x [k, k+1).
#pragma once

#include <array>
#include <cstdint>
#include <variant>
#include <vector>

namespace mcxcl {

using Extent = std::array<std::uint32_t, 3>;

/// Positions along one axis are held in 32-bit floats at launch and exit.
inline constexpr std::uint32_t longest_axis = 1U << 22;

struct Medium {
    float mua = 0;  ///< absorption, 1/mm
    float mus = 0;  ///< scattering, 1/mm
    float g = 1;    ///< mean cosine of scattering
    float n = 1;    ///< refractive index
};

using Labels = std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>, std::vector<std::uint32_t>>;

/// A voxel that a photon, on entering, takes for medium `other` with probability share / whole_share.
struct Mixture {
    static constexpr std::uint16_t whole_share = 32767;
    std::uint16_t other = 0;
    std::uint16_t share = 0;
};

/// A plane through a voxel. The point x, from the voxel's centre, has medium `upper` if x . normal > offset, and the
/// voxel's own label if not. The normal is a unit vector; it and the offset count in units of 1 / unit.
struct Split {
    static constexpr int unit = 32767;
    std::uint16_t upper = 0;  ///< 0 leaves the voxel whole
    std::array<std::int16_t, 3> normal{};
    std::int16_t offset = 0;
};

/// Every array has x fastest, and one entry per voxel or, if optional, none.
struct Volume {
    Extent size{};
    Labels labels;  ///< rows of the media table; 0 is outside the tissue
    /// Optional: where present, these replace that property of the label's medium. Finite in every voxel.
    std::vector<float> mua, mus, g, n;
    std::vector<Mixture> mixtures;  ///< optional, and never together with the four above
    std::vector<Split> splits;      ///< optional, and never together with the five above

    [[nodiscard]] std::uint64_t voxel_count() const;
    [[nodiscard]] std::uint32_t label(std::uint64_t voxel) const;
};

}  // namespace mcxcl
