#pragma once

#include <cmath>
#include <vector>

#include "result.hpp"

/// A result with these raw values and slab weights, of a launched weight of 1.
inline mcxcl::Result made_up_result(const std::vector<double>& cells, const std::vector<double>& slab_weights = {}) {
    using namespace mcxcl;
    Result result{.weight_unit = 4, .field_unit = 2, .field = Field(cells.size())};
    result.ledger.launched = WideInteger::truncated(std::ldexp(1 / result.weight_unit, Result::ledger_fraction_bits));
    std::vector<WideInteger> sums;
    sums.reserve(cells.size());
    for (const double cell : cells) {
        sums.push_back(WideInteger::truncated(std::ldexp(cell / result.field_unit, Field::fraction_bits)));
    }
    result.field.add(0, sums);
    for (const double weight : slab_weights) {
        result.slab_weights.emplace_back() += weight / result.weight_unit;
    }
    return result;
}
