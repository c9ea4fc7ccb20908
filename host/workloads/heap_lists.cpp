#include "heap_lists.hpp"

#include <algorithm>

#include "workload.hpp"

namespace mcxcl {

namespace {

/// What cl/workloads/heap.cl must have written.
std::uint32_t expected_item(std::uint32_t list, std::uint32_t position) {
    return list * 2654435761U + position * position + 1;
}

}  // namespace

std::uint32_t list_length(std::uint64_t list, std::uint64_t max_items) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    auto mixed = (list + 1) * golden_ratio;
    mixed = (mixed ^ mixed >> 32) * golden_ratio;
    return static_cast<std::uint32_t>((mixed >> 32) * (max_items + 1) >> 32);
}

ListChecker::ListChecker(std::uint64_t lists, std::uint64_t max_items) : max_items_(max_items), seen_(lists) {}

void ListChecker::check(std::span<const std::uint32_t> words) {
    while (!words.empty()) {
        const auto list = words[0];
        if (list >= seen_.size() || seen_[list]) {
            throw WrongResult("heap: the device returned list {}, which does not exist or came before", list);
        }
        const auto length = list_length(list, max_items_);
        if (words.size() < list_header_words + length || words[1] != length) {
            throw WrongResult("heap: the device returned list {} without its {} items", list, length);
        }
        check_items(list, words.subspan(list_header_words, length));
        words = words.subspan(list_header_words + length);
        seen_[list] = true;
        ++lists_;
    }
}

void ListChecker::check_items(std::uint32_t list, std::span<const std::uint32_t> items) {
    const auto length = static_cast<std::uint32_t>(items.size());
    std::uint32_t differences = 0;
    std::uint64_t sum = 0;
    for (std::uint32_t position = 0; position < length; ++position) {
        differences |= items[position] ^ expected_item(list, position);
        sum += items[position];
    }
    if (differences != 0) {
        throw WrongResult("heap: the device filled list {} with wrong items", list);
    }
    items_ += length;
    sum_ += sum;
}

void ListChecker::require_all() const {
    if (lists_ != seen_.size()) {
        throw WrongResult("heap: the device never returned list {}",
                          std::find(seen_.begin(), seen_.end(), false) - seen_.begin());
    }
}

}  // namespace mcxcl
