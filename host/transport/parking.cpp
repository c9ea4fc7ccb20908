#include "parking.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "host_memory.hpp"
#include "sizes.hpp"

namespace mcxcl {

using kernel::Place;
using kernel::Word;

namespace {

constexpr std::size_t block_bytes = 4 * mebibyte;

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
    if (free_.empty()) {
        add_spaces();
    }
    std::ranges::copy(slot, free_.back());
    bins_[key].push_back(free_.back());
    free_.pop_back();
    ++waiting_;
}

void Parking::add_spaces() {
    const std::size_t spaces = divide_up(block_bytes, slot_words_ * sizeof(Word));
    require_host_memory(2 * block_bytes, "the photons that wait for their chunk");
    auto& block = blocks_.emplace_back();
    block.reserve(spaces * slot_words_);
    prefer_huge_pages({reinterpret_cast<std::byte*>(block.data()), block_bytes});
    block.resize(spaces * slot_words_);
    for (std::size_t space = spaces; space > 0; --space) {
        free_.push_back(&block[(space - 1) * slot_words_]);
    }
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

std::vector<Parking::Space> Parking::call_up(Place origin) {
    const auto outside = [&](const Word* slot) {
        return !boxes_meet(origin, window_size_, place_of(slot), {1, 1, 1, 1});
    };
    std::vector<Space> called;
    for (auto bin = bins_.begin(); bin != bins_.end();) {
        if (!boxes_meet(origin, window_size_, bin_origin(bin->first), bin_size_)) {
            ++bin;
            continue;
        }
        auto& spaces = bin->second;
        const auto inside = std::partition(spaces.begin(), spaces.end(), outside);
        called.insert(called.end(), inside, spaces.end());
        spaces.erase(inside, spaces.end());
        bin = bin->second.empty() ? bins_.erase(bin) : std::next(bin);
    }
    return called;
}

void Parking::release(std::span<const Space> spaces, std::span<std::byte> slots) {
    const std::size_t slot_bytes = slot_words_ * sizeof(Word);
    for (std::size_t index = 0; index < spaces.size(); ++index) {
        std::memcpy(&slots[index * slot_bytes], spaces[index], slot_bytes);
    }
    free_.insert(free_.end(), spaces.begin(), spaces.end());
    waiting_ -= spaces.size();
}

}  // namespace mcxcl
