#include <Random123/philox.h>

#include <algorithm>

#include "probe.hpp"

namespace {

/// Kolmogorov's statistic against the uniform law. A right sample passes 2.7 less than once in a million.
double distance_from_uniform(std::vector<double> values) {
    std::ranges::sort(values);
    const auto count = static_cast<double>(values.size());
    double largest = 0;
    for (std::size_t index = 0; index < values.size(); ++index) {
        largest = std::max(largest, std::abs(values[index] - (static_cast<double>(index) + 0.5) / count));
    }
    return largest * std::sqrt(count);
}

}  // namespace

TEST_CASE("Philox matches Random123, and the stream that it starts is a multiply-with-carry") {
    auto rows = random_rows(500, [](auto uniform) {
        const auto word = [&] { return static_cast<std::uint32_t>(uniform(0, 0x1p32)); };
        return Row{word(), word(), word()};
    });
    rows.push_back({0U, 0U, 0U});
    rows.push_back({~0U, ~0U, ~0U});
    const auto results = evaluate(GENERATE(from_range(both_paths)), Probe::random, rows);
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const Row& in = rows[index];
        const Row& out = results[index];
        const auto expected = r123::Philox2x32()({{in[0].bits, in[1].bits}}, {{in[2].bits}});
        REQUIRE(out[0].bits == expected[0]);
        REQUIRE(out[1].bits == expected[1]);
        constexpr std::uint64_t multiplier = 4294883355;
        REQUIRE((out[3].bits > 0 && out[3].bits < multiplier - 1));
        std::uint64_t state = std::uint64_t{out[3].bits} << 32 | out[2].bits;
        for (const std::size_t column : {4, 5}) {
            state = (state & UINT32_MAX) * multiplier + (state >> 32);
            REQUIRE(out[column].bits == static_cast<std::uint32_t>(state ^ state >> 32));
        }
    }
}

TEST_CASE("Consecutive photons draw from the right laws") {
    std::vector<Row> rows;
    for (std::uint32_t photon = 0; photon < 100000; ++photon) {
        rows.push_back({photon, 0U, 1U});
    }
    std::vector<double> uniforms;
    std::vector<double> survivals;
    for (const Row& out : evaluate(GENERATE(from_range(both_paths)), Probe::random, rows)) {
        uniforms.push_back(out[6].real());
        survivals.push_back(std::exp(-out[7].real()));
    }
    CHECK(distance_from_uniform(uniforms) < 2.7);
    CHECK(distance_from_uniform(survivals) < 2.7);
}

TEST_CASE("The extreme bits give variates inside their ranges") {
    const auto out = evaluate(GENERATE(from_range(both_paths)), Probe::variates,
                              {{0U, 0x1p-20}, {~0U, 1.0}, {0x7fffffffU, 0.0}, {0x80000000U, 0.0}});
    CHECK(out[0][0].real() == 0);
    CHECK(out[1][0].real() < 1);
    CHECK(out[2][1].real() < 1);
    CHECK(out[3][1].real() > -1);
    CHECK_THAT(out[0][2].real(), WithinRel(52 * std::log(2.0), 1e-6));
    CHECK(out[1][2].real() > 0);
}
