#pragma once

#include <cmath>
#include <cstdint>

#include "wide_integer.hpp"

namespace mcxcl {

/// A sum of real numbers that does not depend on their order. Each is cut to a whole number of quanta, of a size that
/// leaves terms from 2^-80 to 2^60 at least 30 bits.
class ExactSum {
public:
    ExactSum& operator+=(double term) {
        if (std::abs(term) < 0x1p-30) {
            fine_ += whole_part(term * 0x1p110);
        } else {
            coarse_ += whole_part(term * 0x1p60);
        }
        return *this;
    }

    ExactSum& operator+=(const ExactSum& other) {
        coarse_ += other.coarse_;
        fine_ += other.fine_;
        return *this;
    }

    [[nodiscard]] double value() const { return coarse_.value() * 0x1p-60 + fine_.value() * 0x1p-110; }

    bool operator==(const ExactSum&) const = default;

private:
    static WideInteger whole_part(double value) {
        const auto upper = static_cast<std::int64_t>(value * 0x1p-62);
        auto whole = WideInteger::shifted(upper, 62);
        return whole += {static_cast<std::int64_t>(value - static_cast<double>(upper) * 0x1p62)};
    }

    WideInteger coarse_;
    WideInteger fine_;
};

}  // namespace mcxcl
