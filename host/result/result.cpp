#include "result.hpp"

#include <cmath>
#include <utility>

namespace mcxcl {

void Result::add(Result&& later) {
    photons += later.photons;
    weight_unit = later.weight_unit;
    field_unit = later.field_unit;
    ledger.launched += later.ledger.launched;
    ledger.roulette_gains += later.ledger.roulette_gains;
    ledger.absorbed += later.ledger.absorbed;
    ledger.escaped += later.ledger.escaped;
    ledger.timed_out += later.ledger.timed_out;
    ledger.roulette_losses += later.ledger.roulette_losses;
    absorbed_by_pattern.resize(later.absorbed_by_pattern.size());
    for (std::size_t pattern = 0; pattern < absorbed_by_pattern.size(); ++pattern) {
        absorbed_by_pattern[pattern] += later.absorbed_by_pattern[pattern];
    }
    field.add(std::move(later.field));
    detections.append(std::move(later.detections));
    trajectories.append(std::move(later.trajectories));
}

Accounts<double> Result::energies() const {
    const double unit = std::ldexp(weight_unit, -ledger_fraction_bits);
    return {ledger.launched.value() * unit,  ledger.roulette_gains.value() * unit,
            ledger.absorbed.value() * unit,  ledger.escaped.value() * unit,
            ledger.timed_out.value() * unit, ledger.roulette_losses.value() * unit};
}

double Result::imbalance() const {
    const auto energy = energies();
    const double in = energy.launched + energy.roulette_gains;
    const double out = energy.absorbed + energy.escaped + energy.timed_out + energy.roulette_losses;
    return photons == 0 ? 0 : (in - out) / (weight_unit * static_cast<double>(photons));
}

}  // namespace mcxcl
