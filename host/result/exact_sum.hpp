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
            fine_ += WideInteger::truncated(term * 0x1p110);
        } else {
            coarse_ += WideInteger::truncated(term * 0x1p60);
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
    WideInteger coarse_;
    WideInteger fine_;
};

}  // namespace mcxcl
