#include "decay_rates.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace mcxcl {

namespace {

/// A bin's number is a rate's exponent and first five bits. The other bits are its place in the bin.
constexpr int place_bits = 47;
constexpr std::uint64_t half_bin = std::uint64_t{1} << (place_bits - 1);

double lower_edge(std::uint64_t bin) {
    return std::bit_cast<double>(bin << place_bits);
}

DecayRates::Moments& moments_of(DecayRates& rates, std::uint32_t bin) {
    if (rates.bins.empty()) {
        rates.first_bin = bin;
    } else if (bin < rates.first_bin) {
        rates.bins.insert(rates.bins.begin(), rates.first_bin - bin, {});
        rates.first_bin = bin;
    }
    if (bin - rates.first_bin >= rates.bins.size()) {
        rates.bins.resize(bin - rates.first_bin + 1);
    }
    return rates.bins[bin - rates.first_bin];
}

}  // namespace

void DecayRates::add(double rate, double weight) {
    if (!(rate > 0)) {
        still += weight;
        return;
    }
    constexpr double fastest = 1e300;
    const auto bits = std::bit_cast<std::uint64_t>(std::min(rate, fastest));
    const double place = static_cast<double>(static_cast<std::int64_t>(bits % (2 * half_bin))) / half_bin - 1;
    Moments& moments = moments_of(*this, static_cast<std::uint32_t>(bits >> place_bits));
    moments[0] += weight;
    moments[1] += weight * place;
    moments[2] += weight * place * place;
}

void DecayRates::add(const DecayRates& other) {
    still += other.still;
    std::uint32_t bin = other.first_bin;
    for (const Moments& more : other.bins) {
        Moments& moments = moments_of(*this, bin++);
        for (std::size_t order = 0; order < more.size(); ++order) {
            moments[order] += more[order];
        }
    }
}

// Three terms of the exponential's series about the bin's middle. With x the lag times the lower edge, the rest is at
// most exp(-x) (x / 64)^3 / 6, which peaks at 8.6e-7.
std::vector<double> DecayRates::remaining_weights(const std::vector<double>& lags) const {
    std::vector<double> weights(lags.size(), still.value());
    std::uint64_t bin = first_bin;
    for (const Moments& moments : bins) {
        const double edge = lower_edge(bin);
        const double half_width = (lower_edge(++bin) - edge) / 2;
        const std::array sums{moments[0].value(), moments[1].value(), moments[2].value()};
        for (std::size_t index = 0; index < lags.size(); ++index) {
            if (const double decay = std::exp(-(edge + half_width) * lags[index]); decay > 0) {
                const double step = half_width * lags[index];
                weights[index] += decay * (sums[0] - step * sums[1] + step * step / 2 * sums[2]);
            }
        }
    }
    return weights;
}

}  // namespace mcxcl
