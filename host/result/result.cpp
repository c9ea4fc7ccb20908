#include "result.hpp"

#include <algorithm>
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
    add_each(absorbed_by_medium, later.absorbed_by_medium);
    add_each(absorbed_by_pattern, later.absorbed_by_pattern);
    add_each(slab_weights, later.slab_weights);
    detectors.add(later.detectors);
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

std::vector<double> Result::medium_energies() const {
    std::vector<double> energies(absorbed_by_medium.size());
    std::ranges::transform(absorbed_by_medium, energies.begin(), [this](const WideInteger& sum) {
        return std::ldexp(sum.value() * weight_unit, -ledger_fraction_bits);
    });
    return energies;
}

double Result::imbalance() const {
    const auto energy = energies();
    const double in = energy.launched + energy.roulette_gains;
    const double out = energy.absorbed + energy.escaped + energy.timed_out + energy.roulette_losses;
    return photons == 0 ? 0 : (in - out) / (weight_unit * static_cast<double>(photons));
}

}  // namespace mcxcl
