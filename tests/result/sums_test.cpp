#include <algorithm>
#include <random>

#include "exact_sum.hpp"
#include "field.hpp"
#include "parallel.hpp"
#include "photon_table.hpp"
#include "testing.hpp"

using namespace mcxcl;

TEST_CASE("Wide integers carry both ways, and have one form for each value") {
    std::mt19937_64 generator(1);
    std::vector<std::int64_t> terms(1000);
    WideInteger sum;
    for (auto& term : terms) {
        term = static_cast<std::int64_t>(generator()) / 2;
        sum += WideInteger::shifted(term, 23);
    }
    CHECK_THAT(sum.value(), WithinRel(std::accumulate(terms.begin(), terms.end(), 0.0) * 0x1p23, 1e-12));
    std::ranges::shuffle(terms, generator);
    for (const auto term : terms) {
        sum += WideInteger::shifted(-term, 23);
    }
    CHECK(sum == WideInteger{});
    CHECK(WideInteger::shifted(-1, 23) == WideInteger{-(1 << 23), 0});
}

TEST_CASE("An exact sum does not depend on order, and keeps tiny terms") {
    std::mt19937 generator(2);
    const double scale = GENERATE(1e-22, 1e-9, 1e12);
    std::vector<double> terms(1000);
    std::ranges::generate(terms, [&] { return scale * std::uniform_real_distribution(-1.0, 3.0)(generator); });
    const auto total = [&] {
        ExactSum sum;
        for (const double term : terms) {
            sum += term;
        }
        return sum;
    };
    const ExactSum first = total();
    std::ranges::shuffle(terms, generator);
    CHECK(total() == first);
    CHECK_THAT(first.value(), WithinRel(std::accumulate(terms.begin(), terms.end(), 0.0), 1e-8));
}

TEST_CASE("A field holds 1e12 photons' worth beside one quantum, at indices past 2^32") {
    constexpr std::uint64_t far = (1ULL << 36) - 1;
    const std::array sums{WideInteger::shifted(1'000'000'000'000'000, Field::fraction_bits), WideInteger{-1}};
    Field field(1ULL << 37);
    Field other(1ULL << 37);
    field.add(far, sums);
    other.add(far, sums);
    field.add(std::move(other));
    std::array<double, 4> values{};
    field.read(far - 1, values);
    CHECK(values == std::array{0.0, 2e15, -0x1p-48, 0.0});
    CHECK(field.is_untouched(0, 1U << 20));
}

TEST_CASE("Threads may fill one page of a field at once") {
    Field together(4096);
    Field in_turn(4096);
    const auto add = [](Field& field, std::size_t cell) {
        field.add(cell, std::array{WideInteger::shifted(static_cast<std::int64_t>(cell), 60)});
    };
    parallel_for(4096, [&](std::size_t cell) { add(together, cell); });
    for (std::size_t cell = 0; cell < 4096; ++cell) {
        add(in_turn, cell);
    }
    CHECK(together == in_turn);
    add(in_turn, 5);
    CHECK_FALSE(together == in_turn);
}

TEST_CASE("Sorting rows is stable, for dense and for sparse photon numbers") {
    const std::uint64_t spread = GENERATE(3ULL, 1000ULL, 1ULL << 50);
    std::mt19937_64 generator(3);
    PhotonTable table{.columns = 1};
    std::vector<std::pair<std::uint64_t, std::uint32_t>> expected;
    for (std::uint32_t row = 0; row < 2000; ++row) {
        expected.emplace_back(7 + generator() % spread, row);
        table.append(expected.back().first, std::array{row});
    }
    table.sort();
    std::ranges::sort(expected);
    for (std::size_t row = 0; row < expected.size(); ++row) {
        REQUIRE(std::pair(table.photons[row], table.row(row)[0]) == expected[row]);
    }
}
