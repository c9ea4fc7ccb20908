#include "parking.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace mcxcl {

using kernel::Place;
using kernel::Word;

namespace {

constexpr std::array spatial_axes{&Place::x, &Place::y, &Place::z};
constexpr std::array all_axes{&Place::gate, &Place::z, &Place::y, &Place::x};

Place place_of(const Word* slot) {
    Place place{};
    std::memcpy(&place, slot + offsetof(kernel::Slot, place) / sizeof(Word), sizeof place);
    return place;
}

bool boxes_meet(Place origin, Place size, Place other_origin, Place other_size) {
    return std::ranges::all_of(all_axes, [&](auto axis) {
        return origin.*axis < other_origin.*axis + other_size.*axis && other_origin.*axis < origin.*axis + size.*axis;
    });
}

Place bin_origin(const std::array<int, 4>& key) {
    return {key[3], key[2], key[1], key[0]};
}

}  // namespace

Place window_around(Place place, Place window_size, Place grid) {
    for (const auto axis : spatial_axes) {
        place.*axis -= window_size.*axis / 2;
    }
    for (const auto axis : all_axes) {
        place.*axis = std::clamp(place.*axis, 0, grid.*axis - window_size.*axis);
    }
    return place;
}

Parking::Parking(Place window_size, Place grid, std::size_t slot_words)
    : window_size_(window_size), grid_(grid), bin_size_(window_size), slot_words_(slot_words) {
    // A window around a bin then leaves a margin on every side, which keeps photons from bouncing between windows.
    for (const auto axis : spatial_axes) {
        bin_size_.*axis = window_size.*axis == grid.*axis ? grid.*axis : (window_size.*axis + 2) / 3;
    }
}

void Parking::add(std::span<const Word> slot) {
    const Place place = place_of(slot.data());
    Key key{};
    std::ranges::transform(all_axes, key.begin(),
                           [&](auto axis) { return place.*axis - place.*axis % bin_size_.*axis; });
    auto& bin = bins_[key];
    bin.insert(bin.end(), slot.begin(), slot.end());
    words_ += slot.size();
}

Place Parking::busiest_window() const {
    // Earlier gates come first, since they feed the later ones.
    const int gate = bins_.begin()->first[0];
    const auto busiest =
        std::max_element(bins_.begin(), bins_.lower_bound({gate + 1, 0, 0, 0}),
                         [](const auto& a, const auto& b) { return a.second.size() < b.second.size(); });
    Place centre = bin_origin(busiest->first);
    for (const auto axis : spatial_axes) {
        centre.*axis += bin_size_.*axis / 2;
    }
    return window_around(centre, window_size_, grid_);
}

std::vector<Word> Parking::take(Place origin) {
    std::vector<Word> taken;
    for (auto bin = bins_.begin(); bin != bins_.end();) {
        if (!boxes_meet(origin, window_size_, bin_origin(bin->first), bin_size_)) {
            ++bin;
            continue;
        }
        std::vector<Word> kept;
        for (std::size_t start = 0; start < bin->second.size(); start += slot_words_) {
            const Word* slot = &bin->second[start];
            auto& target = boxes_meet(origin, window_size_, place_of(slot), {1, 1, 1, 1}) ? taken : kept;
            target.insert(target.end(), slot, slot + slot_words_);
        }
        bin->second = std::move(kept);
        bin = bin->second.empty() ? bins_.erase(bin) : std::next(bin);
    }
    words_ -= taken.size();
    return taken;
}

}  // namespace mcxcl
