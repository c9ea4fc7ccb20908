#include "colours.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace mcxcl {

Colour mix_colours(Colour from, Colour to, double share) {
    Colour mixed = 0;
    for (const int shift : {0, 8, 16}) {
        const double channel = (1 - share) * (from >> shift & 0xff) + share * (to >> shift & 0xff);
        mixed |= static_cast<Colour>(std::lround(channel)) << shift;
    }
    return mixed;
}

Colour heat_colour(double level) {
    // Even samples of "inferno" by Nathaniel Smith and Stefan van der Walt (CC0).
    static constexpr std::array<Colour, 10> stops{0x000004, 0x1b0c41, 0x4a0c6b, 0x781c6d, 0xa52c60,
                                                  0xcf4446, 0xed6925, 0xfb9b06, 0xf7d13d, 0xfcffa4};
    const double place = level > 0 ? std::min(level, 1.0) * (stops.size() - 1) : 0;
    const auto below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return mix_colours(stops.at(below), stops.at(below + 1), place - static_cast<double>(below));
}

Colour category_colour(std::size_t index) {
    static constexpr std::array<Colour, distinct_colours> palette{0x3b6fb6, 0xe8822a, 0x3f9b5a, 0xc9424a, 0x8a63b8,
                                                                  0x8c6248, 0xd873b3, 0x70777f, 0xb0ab2c, 0x2fa9b8};
    return palette.at(index % palette.size());
}

}  // namespace mcxcl
