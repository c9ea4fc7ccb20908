#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "detector_summary.hpp"
#include "testing.hpp"

using namespace mcxcl;

TEST_CASE("Truncating to a wide integer keeps every bit, at any size and sign") {
    std::mt19937_64 generator(1);
    for (int trial = 0; trial < 20'000; ++trial) {
        const auto digits = static_cast<std::int64_t>(generator()) >> (11 + generator() % 53);
        const auto shift = static_cast<int>(1 + generator() % 63);
        const auto value = static_cast<double>(digits);
        REQUIRE(WideInteger::truncated(std::ldexp(value, shift)) == WideInteger::shifted(digits, shift));
        REQUIRE(WideInteger::truncated(value / 8) == WideInteger{digits / 8});
    }
}

TEST_CASE("A single decay rate, the histogram's worst case, is within 1e-6 at every lag") {
    std::mt19937 generator(2);
    for (int trial = 0; trial < 500; ++trial) {
        const double rate =
            trial < 50 ? std::ldexp(1.0, trial) : std::exp(std::uniform_real_distribution(-30.0, 30.0)(generator));
        DecayRates rates;
        rates.add(rate, 1);
        for (const double decays : {0.0, 0.01, 1.0, 3.0, 10.0, 1e3, 1e200}) {
            REQUIRE(std::abs(rates.remaining_weights({decays / rate}).front() - std::exp(-decays)) < 1e-6);
        }
    }
}

TEST_CASE("g1 is the weighted mean over photons, whatever their order and however they are divided") {
    struct Photon {
        float weight;
        std::array<float, 3> momentum;
    };
    Scene scene{.media = {{}, {.n = 1.25}, {.n = 1.5}, {.n = 2}}, .wavelength = 800, .detectors = {{}, {}}};
    scene.recording.correlation = {{1e-6, 5e-6, 0}, {0, 1e-6, 1e-5, 1e-4, 1e-3, 1e6}};
    std::mt19937 generator(3);
    std::lognormal_distribution<float> spread(2, 2);
    std::vector<Photon> photons(3000);
    for (std::size_t index = 0; index < photons.size(); ++index) {
        const float moving = index % 10 == 0 ? 0 : 1;
        photons[index] = {1 / spread(generator), {moving * spread(generator), moving * spread(generator), 7}};
    }
    const auto tally = [&](std::span<const Photon> some) {
        DetectorTallies tallies(scene);
        for (const auto& photon : some) {
            tallies.add(1, photon.weight, 1, photon.momentum, photon.momentum);
        }
        return tallies;
    };
    const Result whole{.detectors = tally(photons)};
    std::ranges::shuffle(photons, generator);
    auto parts = tally(std::span(photons).first(5));
    parts.add(tally(std::span(photons).subspan(5)));
    CHECK(parts == whole.detectors);

    const auto g1 = summarize_detector(scene, whole, 1).g1;
    const double wavenumber = 2 * std::numbers::pi / 800e-6;
    for (std::size_t index = 0; index < 6; ++index) {
        double weight = 0;
        double remaining = 0;
        for (const auto& photon : photons) {
            const double spreading = 1.25 * 1.25 * 1e-6 * photon.momentum[0] + 1.5 * 1.5 * 5e-6 * photon.momentum[1];
            weight += photon.weight;
            remaining += photon.weight *
                         std::exp(-2 * wavenumber * wavenumber * spreading * scene.recording.correlation->lags[index]);
        }
        CHECK(std::abs(g1.at(index) - remaining / weight) < 1e-6);
    }
    CHECK(g1.front() == 1);
    CHECK(std::isnan(summarize_detector(scene, whole, 2).g1.at(5)));
}
