#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace mcxcl {

/// The exact sum high * 2^64 + low. Both halves are signed, so that small sums of either sign have no high half.
struct WideInteger {
    std::int64_t low = 0;
    std::int64_t high = 0;

    /// value * 2^shift, for a shift from 1 to 63.
    static constexpr WideInteger shifted(std::int64_t value, int shift) {
        const std::int64_t bottom = value << shift;
        return {bottom, (value >> (64 - shift)) + (bottom < 0 ? 1 : 0)};
    }

    /// The whole part of a number under 2^125 in size.
    static constexpr WideInteger truncated(double value) {
        const auto upper = static_cast<std::int64_t>(value * 0x1p-62);
        const auto rest = static_cast<std::int64_t>(value - static_cast<double>(upper) * 0x1p62);
        // The whole quarters of 2^64, rounded down. The low half, being signed, takes from -2 to 1 of them.
        const std::int64_t quarters = upper + (rest >> 63);
        return {static_cast<std::int64_t>((static_cast<std::uint64_t>(upper) << 62) + static_cast<std::uint64_t>(rest)),
                (quarters + 2) >> 2};
    }

    constexpr WideInteger& operator+=(const WideInteger& other) {
        const auto sum =
            static_cast<std::int64_t>(static_cast<std::uint64_t>(low) + static_cast<std::uint64_t>(other.low));
        // Without a branch, which sums of large terms would take at random.
        const std::int64_t wrapped = ((low ^ sum) & (other.low ^ sum)) >> 63;
        high += other.high + (wrapped & ((other.low >> 63) | 1));
        low = sum;
        return *this;
    }

    [[nodiscard]] constexpr double value() const {
        return static_cast<double>(high) * 0x1p64 + static_cast<double>(low);
    }

    bool operator==(const WideInteger&) const = default;
};

/// Adds element by element; `sums` may start out empty.
template <typename Sum>
void add_each(std::vector<Sum>& sums, const std::vector<Sum>& more) {
    sums.resize(std::max(sums.size(), more.size()));
    for (std::size_t index = 0; index < more.size(); ++index) {
        sums[index] += more[index];
    }
}

}  // namespace mcxcl
