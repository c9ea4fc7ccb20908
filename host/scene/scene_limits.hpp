// The values that a scene may hold. The bounds lie far beyond real use, where 32-bit floats stop following a photon.
#pragma once

#include <string>

#include "volume.hpp"

namespace mcxcl {

struct Interval {
    double least = 0;
    double most = 0;

    /// False for NaN.
    [[nodiscard]] constexpr bool contains(double value) const { return value >= least && value <= most; }
    /// "from 0 to 1"
    [[nodiscard]] std::string text() const;
    /// Throws InvalidValue unless the value is inside.
    void require(const std::string& key, double value) const;
};

namespace allowed {

inline constexpr Interval axis_length{1, longest_axis};
inline constexpr Interval coordinate{-1e7, 1e7};   ///< voxels
inline constexpr Interval voxel_size{1e-6, 1e6};   ///< mm
inline constexpr Interval optical_depth{0, 1e6};   ///< mua or mus times the voxel edge
inline constexpr Interval cosine{-1, 1};           ///< also of g
inline constexpr Interval index{0.0625, 16};       ///< of refraction
inline constexpr Interval time{-1e6, 1e6};         ///< s
inline constexpr Interval gate_width{1e-18, 1e6};  ///< s
inline constexpr Interval gate_count{1, 1 << 24};  ///< floats count no further
inline constexpr Interval weight{1e-20, 1e20};     ///< in size, of a source with its pattern
inline constexpr Interval power{1e-15, 1e12};      ///< W
inline constexpr Interval time_bins{1, 1e6};
inline constexpr Interval photons{1, 1e15};
inline constexpr Interval optode_count{0, 65535};  ///< a record holds detector + 65536 source
/// With more, a float cannot hold that sum.
inline constexpr Interval recorded_sources{1, 255};
inline constexpr Interval frequency{0, 1e15};           ///< Hz
inline constexpr Interval wavelength{1, 1e9};           ///< nm
inline constexpr Interval size_parameter{1e-4, 20000};  ///< a sphere's circumference, in wavelengths of its host
inline constexpr Interval brownian{0, 1e6};             ///< mm^2/s
inline constexpr Interval lag{0, 1e6};                  ///< s
inline constexpr Interval lag_count{1, 10000};
/// The longest life of a photon, in the voxel edges that light covers in a vacuum.
inline constexpr Interval trapped_path{0, 3e7};

}  // namespace allowed

}  // namespace mcxcl
