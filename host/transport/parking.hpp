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
    using Space = kernel::Word*;

    Parking(kernel::Place window_size, kernel::Place grid, std::size_t slot_words);

    [[nodiscard]] std::uint64_t bytes() const { return waiting_ * slot_words_ * sizeof(kernel::Word); }

    void add(std::span<const kernel::Word> slot);

    /// The origin of the most useful window. There must be photons waiting.
    [[nodiscard]] kernel::Place busiest_window() const;

    /// Calls up all photons in the window at `origin`. Each must then be released.
    std::vector<Space> call_up(kernel::Place origin);
    /// Copies the photons' slots end to end, and frees their spaces.
    void release(std::span<const Space> spaces, std::span<std::byte> slots);

private:
    using Key = std::array<int, 4>;  // gate first, so that the map is in time order

    void add_spaces();

    kernel::Place window_size_;
    kernel::Place grid_;
    kernel::Place bin_size_;
    std::size_t slot_words_;
    std::uint64_t waiting_ = 0;
    std::map<Key, std::vector<Space>> bins_;
    // Spaces are used again, since fresh memory costs more to touch than a photon costs to copy.
    std::vector<std::vector<kernel::Word>> blocks_;
    std::vector<Space> free_;
};

}  // namespace mcxcl
