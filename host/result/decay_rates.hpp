// The rates at which the fields of a detector's photons lose their correlation, as exact sums.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "exact_sum.hpp"

namespace mcxcl {

/// A histogram with 32 bins to the octave, which yields the correlation at any lag. So a photon costs the same however
/// many lags there are, and they need not be known during the run.
struct DecayRates {
    /// The sums of w, w u and w u^2, where u runs from -1 to 1 across the bin.
    using Moments = std::array<ExactSum, 3>;

    ExactSum still;  ///< the weight that met nothing that moves
    std::uint32_t first_bin = 0;
    std::vector<Moments> bins;  ///< from the slowest rate seen to the fastest

    void add(double rate, double weight);
    void add(const DecayRates& other);

    /// The sum of w exp(-rate lag), within 1e-6 of the sum of |w|.
    [[nodiscard]] std::vector<double> remaining_weights(const std::vector<double>& lags) const;

    bool operator==(const DecayRates&) const = default;
};

}  // namespace mcxcl
