#pragma once

#include <cstddef>
#include <cstdint>

namespace mcxcl {

/// 0xRRGGBB, in sRGB.
using Colour = std::uint32_t;

namespace colour {

inline constexpr Colour paper = 0xffffff;
inline constexpr Colour ink = 0x24292f;
inline constexpr Colour faint_ink = 0x6a737d;
inline constexpr Colour grid = 0xe4e7eb;
inline constexpr Colour outside = 0xf1f3f5;
inline constexpr Colour source = 0x38c8ff;
inline constexpr Colour detector = 0x2ee67a;

}  // namespace colour

Colour mix_colours(Colour from, Colour to, double share);

/// From black at 0 to pale yellow at 1. Lightness rises evenly, so the order survives grey print and colour blindness.
Colour heat_colour(double level);

inline constexpr std::size_t distinct_colours = 10;
/// For things without an order. They repeat after `distinct_colours`.
Colour category_colour(std::size_t index);

}  // namespace mcxcl
