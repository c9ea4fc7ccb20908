// Photons that wait on the host for their part of the grid, and the choice of the part to load next.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "shared.h"

namespace mcxcl {

/// The origin of the window that has `place` at its centre in space and in its first gate, or as near as fits.
kernel::Place window_around(kernel::Place place, kernel::Place window_size, kernel::Place grid);

class Parking {
public:
    Parking(kernel::Place window_size, kernel::Place grid, std::size_t slot_words);

    [[nodiscard]] std::uint64_t bytes() const { return words_ * sizeof(kernel::Word); }

    void add(std::span<const kernel::Word> slot);

    /// The origin of the most useful window. There must be photons waiting.
    [[nodiscard]] kernel::Place busiest_window() const;

    /// Removes and returns the slots of all photons in the window at `origin`.
    std::vector<kernel::Word> take(kernel::Place origin);

private:
    using Key = std::array<int, 4>;  // gate first, so that the map is in time order

    kernel::Place window_size_;
    kernel::Place grid_;
    kernel::Place bin_size_;
    std::size_t slot_words_;
    std::uint64_t words_ = 0;
    std::map<Key, std::vector<kernel::Word>> bins_;
};

}  // namespace mcxcl
