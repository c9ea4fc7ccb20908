#include "campaign.hpp"

#include <random>

#include "ranks.hpp"
#include "simulated_scenes.hpp"

using namespace mcxcl;

namespace {

Crew& shared_crew() {
    static auto* const crew = new Crew({}, {1});  // never closed, as shared_context is not
    return *crew;
}

/// A row for every seventh photon, and a cell that sums all photons' numbers.
Outcome invented_outcome(PhotonRange range, double photons_per_second) {
    Outcome outcome{{.photons = range.count, .field = Field(1), .detections = {.columns = 0}},
                    {.seconds = 0.002 + static_cast<double>(range.count) / photons_per_second}};
    WideInteger sum;
    for (auto photon = range.first; photon < range.first + range.count; ++photon) {
        sum += {static_cast<std::int64_t>(photon)};
        if (photon % 7 == 0) {
            outcome.result.detections.append(photon, {});
        }
    }
    outcome.result.field.add(0, std::span(&sum, 1));
    return outcome;
}

/// Runs workers of these speeds on an invented clock. A range of any worker but the first may fail.
std::pair<Result, double> deal_out(PhotonRange range, const std::vector<double>& speeds, double failure_chance,
                                   unsigned seed) {
    std::mt19937 random(seed);
    const Scene scene;
    const Observer observer;
    std::vector<Pace> paces(speeds.size());
    Dealer dealer(scene, range, paces, observer);
    std::multimap<double, std::pair<std::size_t, Outcome>> endings;
    double now = 0;
    while (!dealer.is_done()) {
        for (std::size_t worker = 0; worker < speeds.size(); ++worker) {
            if (const auto part = dealer.deal(worker)) {
                auto outcome = invented_outcome(*part, speeds[worker]);
                const double end = now + outcome.statistics.seconds;
                endings.emplace(end, std::pair(worker, std::move(outcome)));
            }
        }
        REQUIRE(!endings.empty());
        auto next = endings.extract(endings.begin());
        now = next.key();
        if (next.mapped().first > 0 && std::bernoulli_distribution(failure_chance)(random)) {
            REQUIRE(dealer.drop(next.mapped().first));
        } else {
            dealer.finish(next.mapped().first, std::move(next.mapped().second));
        }
    }
    return {dealer.take().result, now};
}

}  // namespace

TEST_CASE("Every photon is dealt once and its rows stay in order, whichever workers fail") {
    const PhotonRange range{(1ULL << 32) - 5000, 300'000};
    const auto whole = invented_outcome(range, 1).result;
    for (unsigned seed = 0; seed < 30; ++seed) {
        CHECK(deal_out(range, {2e4, 1e5, 3e3, 5e4, 1e6}, 0.02 * seed, seed).first == whole);
    }
}

TEST_CASE("A slow worker does not hold up a fast one") {
    const PhotonRange range{0, 10'000'000};
    CHECK(deal_out(range, {1e6, 1e4, 3e5}, 0, 0).second < 1.03 * 1e7 / 1.31e6);
}

TEST_CASE("Ranks on one machine take different devices while there are enough") {
    using Numbers = std::vector<std::size_t>;
    CHECK(devices_of_rank({1, 2, 4}, {5, 8, 0, 2}) == Numbers{1, 4});
    CHECK(devices_of_rank({1, 2, 4}, {6, 8, 1, 2}) == Numbers{2});
    CHECK(devices_of_rank({1, 2}, {2, 3, 2, 3}) == Numbers{1});
}

TEST_CASE("Intervals of 1.96 standard errors cover the exact fluence of an absorbing sheet 95 % of the time") {
    constexpr std::uint32_t edge = 16;
    auto scene = block_scene({edge, edge, 2}, {0.5, 0, 1, 1}, 0);
    scene.source.type = "planar";
    scene.source.emitters[0] = {.param1 = {edge, 0, 0, 0}, .param2 = {0, edge, 0, 0}};
    const double truth = (1 - std::exp(-0.5)) / 0.5 / (edge * edge);
    double trials = 0;
    double covered = 0;
    for (scene.seed = 1; scene.seed <= 50; ++scene.seed) {
        scene.photons = 65'000 + 1301 * scene.seed;
        const auto ending = run_campaign(shared_crew(), scene, {.voxel_errors = true}, {});
        const auto values = output_of(scene, ending.outcome.result);
        const auto errors = output_of(scene, ending.errors.value());
        for (std::uint32_t voxel = 0; voxel < edge * edge; ++voxel) {
            ++trials;
            covered += std::abs(values[voxel] - truth) < 1.96 * errors[voxel] ? 1 : 0;
        }
    }
    // With 33 to 65 batches, Student's t makes it 94.1 % to 94.6 %.
    const double noise = 4 * std::sqrt(0.05 * 0.95 / trials);
    CHECK(covered / trials > 0.941 - noise);
    CHECK(covered / trials < 0.946 + noise);
}
