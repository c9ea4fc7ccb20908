// Finds the numbers whose square, cut in two, has parts that sum to the number: (20 + 25)^2 = 2025.
#pragma once

#include <cstdint>
#include <vector>

#include "workload.hpp"

namespace mcxcl {

struct SquaresJob {
    static constexpr std::uint64_t highest_limit = std::uint64_t{1} << 32;
    static constexpr std::uint64_t most_digits = 19;

    std::uint64_t limit = 131070;  ///< the search is from 1 and below this
    std::uint64_t digits = 2;      ///< of the square's low part; at least 1
};

/// The number is high + low, and its square is high * 10^digits + low.
struct SplitSquare {
    std::uint64_t high = 0;
    std::uint64_t low = 0;

    [[nodiscard]] std::uint64_t root() const { return high + low; }
    bool operator==(const SplitSquare&) const = default;
};

/// A chunk is the numbers that one launch tries.
WorkloadPlan plan_squares(const Context& context, const SquaresJob& job);

/// In rising order. Throws WrongResult if the device reports a number that is no match.
std::vector<SplitSquare> find_squares(Context& context, const SquaresJob& job);

}  // namespace mcxcl
