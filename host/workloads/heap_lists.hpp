// The lists that the heap workload must produce, and the check of those that it did.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace mcxcl {

/// A list's number and its length stand before its items.
inline constexpr std::uint32_t list_header_words = 2;

/// From 0 to `max_items`, evenly. Group g has the lists 2 g and 2 g + 1.
std::uint32_t list_length(std::uint64_t list, std::uint64_t max_items);

class ListChecker {
public:
    ListChecker(std::uint64_t lists, std::uint64_t max_items);

    /// Takes whole lists, end to end. Throws WrongResult for one that is unknown, repeated or wrong.
    void check(std::span<const std::uint32_t> words);
    /// Throws WrongResult if a list never came.
    void require_all() const;

    [[nodiscard]] std::uint64_t items() const { return items_; }
    /// The sum of all items, modulo 2^53 so that any reader of JSON holds it exactly.
    [[nodiscard]] std::uint64_t checksum() const { return sum_ % (std::uint64_t{1} << 53); }

private:
    void check_items(std::uint32_t list, std::span<const std::uint32_t> items);

    std::uint64_t max_items_;
    std::vector<bool> seen_;
    std::uint64_t lists_ = 0;
    std::uint64_t items_ = 0;
    std::uint64_t sum_ = 0;
};

}  // namespace mcxcl
