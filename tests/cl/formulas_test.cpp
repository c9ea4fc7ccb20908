#include <numbers>

#include "probe.hpp"

namespace {

using Triple = std::array<double, 3>;

Triple triple_at(const Row& row, std::size_t first = 0) {
    return {row.at(first).real(), row.at(first + 1).real(), row.at(first + 2).real()};
}

double dot(const Triple& a, const Triple& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

template <typename Uniform>
Row direction_row(Uniform uniform) {
    const double z = uniform(-1, 1);
    const double azimuth = uniform(0, 2 * std::numbers::pi);
    return {std::sqrt(1 - z * z) * std::cos(azimuth), std::sqrt(1 - z * z) * std::sin(azimuth), z};
}

/// Calls check(input row, output row) for both paths.
template <typename Check>
void for_each_row(Probe function, const std::vector<Row>& rows, Check check) {
    for (const auto& tuning : both_paths) {
        const auto results = evaluate(tuning, function, rows);
        for (std::size_t index = 0; index < rows.size(); ++index) {
            CAPTURE(tuning.portable, index);
            check(rows[index], results[index]);
        }
    }
}

}  // namespace

TEST_CASE("The elementary functions are good to a few units in the last place") {
    const auto rows = random_rows(2000, [](auto uniform) {
        return Row{std::exp(-uniform(0, 40)), uniform(0, 60), uniform(-1, 1)};
    });
    for_each_row(Probe::elementary, rows, [](const Row& in, const Row& out) {
        const double logarithm = -std::log(in[0].real());
        REQUIRE_THAT(out[0].real(), WithinAbs(logarithm, 4e-7 * (1 + logarithm)));
        REQUIRE_THAT(out[1].real(), WithinRel(std::exp(-in[1].real()), 4e-7 * (1 + in[1].real())));
        REQUIRE_THAT(out[2].real(), WithinAbs(std::sin(std::numbers::pi * in[2].real()), 1e-6));
        REQUIRE_THAT(out[3].real(), WithinAbs(std::cos(std::numbers::pi * in[2].real()), 1e-6));
    });
}

TEST_CASE("Attenuation does not cancel at any depth") {
    auto rows = random_rows(2000, [](auto uniform) { return Row{std::pow(10, uniform(-9, 1.3))}; });
    rows.insert(rows.end(), {{0.0}, {1e6}});
    for_each_row(Probe::absorption, rows, [](const Row& in, const Row& out) {
        const double x = in[0].real();
        // A GPU's exponential is off by up to 2^-22, and the mean divides that by an x of 0.03 or more.
        REQUIRE_THAT(out[0].real(), WithinRel(x == 0 ? 1 : -std::expm1(-x) / x, 1e-5));
        REQUIRE_THAT(out[1].real(), WithinRel(std::exp(-x), 4e-7 * (1 + std::min(x, 100.0))));
        REQUIRE_THAT(out[2].real(), WithinRel(std::exp(-x), 4e-7 * (1 + std::min(x, 100.0))));
    });
}

TEST_CASE("Henyey-Greenstein cosines have the moments g and (1 + 2 g^2) / 3") {
    const double g = GENERATE(-1.0, -0.5, 0.0, 1e-6, 1e-3, 0.01, 0.9, 0.99, 1.0);
    constexpr int count = 20000;
    std::vector<Row> rows(count);
    for (int index = 0; index < count; ++index) {
        rows[index] = {g, (2.0 * index + 1) / count - 1};
    }
    double first = 0;
    double second = 0;
    for (const Row& out : evaluate(GENERATE(from_range(both_paths)), Probe::deflection, rows)) {
        first += out[0].real() / count;
        second += out[0].real() * out[0].real() / count;
    }
    // The midpoint rule leaves 1e-5 at g = 0.99, and nothing for small g, where the usual formula cancels.
    CHECK_THAT(first, WithinAbs(g, std::abs(g) < 0.1 ? 1e-7 : 2e-5));
    CHECK_THAT(second, WithinAbs((1 + 2 * g * g) / 3, 5e-5));
}

TEST_CASE("A turn gives a unit vector at the wanted angle") {
    auto rows = random_rows(2000, [](auto uniform) {
        Row row = direction_row(uniform);
        row[3] = uniform(-1, 1);
        row[4] = uniform(-1, 1);
        row[5] = static_cast<std::uint32_t>(uniform(0, 3));
        return row;
    });
    rows.insert(rows.end(),
                {{0.0, 0.0, 1.0, 0.3, 0.2, 0U}, {0.0, 0.0, -1.0, 0.3, 0.2, 1U}, {1.0, 0.0, 0.0, 1.0, 0.5, 2U}});
    for_each_row(Probe::turning, rows, [](const Row& in, const Row& out) {
        REQUIRE_THAT(dot(triple_at(out), triple_at(out)), WithinAbs(1, 5e-7));
        REQUIRE_THAT(dot(triple_at(out), triple_at(in)), WithinAbs(in[3].real(), 2e-6));
        Triple projected = triple_at(in);
        projected.at(in[5].bits) = 0;
        REQUIRE_THAT(triple_at(out, 3).at(in[5].bits), WithinAbs(0, 1e-29));
        REQUIRE_THAT(dot(triple_at(out, 3), projected) / std::sqrt(dot(projected, projected)),
                     WithinAbs(in[3].real(), 2e-6));
    });
}

TEST_CASE("Azimuths a quarter turn apart give directions at right angles") {
    const auto rows = random_rows(200, [](auto uniform) { return direction_row(uniform); });
    const auto turned = [&](double azimuth) {
        auto with_azimuth = rows;
        for (Row& row : with_azimuth) {
            row[4] = azimuth;
        }
        return evaluate({}, Probe::turning, with_azimuth);
    };
    const auto first = turned(0.1);
    const auto second = turned(0.6);
    for (std::size_t index = 0; index < rows.size(); ++index) {
        REQUIRE_THAT(dot(triple_at(first[index]), triple_at(second[index])), WithinAbs(0, 3e-6));
    }
}

TEST_CASE("An interface follows Snell's law and the sine and tangent forms of Fresnel's") {
    const auto rows = random_rows(2000, [](auto uniform) {
        Row row = direction_row(uniform);
        row[3] = static_cast<std::uint32_t>(uniform(0, 3));
        row[4] = uniform(1, 1.8);
        row[5] = uniform(1, 1.8);
        return row;
    });
    for_each_row(Probe::fresnel, rows, [](const Row& in, const Row& out) {
        const double normal = in.at(in[3].bits).real();
        const double incident = std::acos(std::abs(normal));
        const double sine = std::sin(incident) * in[4].real() / in[5].real();
        if (sine > 1.0001) {
            REQUIRE(out[3].real() == 1);
        } else if (sine < 0.999) {
            const double refracted = std::asin(sine);
            const double across = std::sin(incident - refracted) / std::sin(incident + refracted);
            const double within = std::tan(incident - refracted) / std::tan(incident + refracted);
            REQUIRE_THAT(out[3].real(), WithinAbs((across * across + within * within) / 2, 5e-5));
            REQUIRE_THAT(out.at(in[3].bits).real(), WithinAbs(std::copysign(std::cos(refracted), normal), 1e-5));
            REQUIRE_THAT(dot(triple_at(out), triple_at(out)), WithinAbs(1, 2e-6));
        }
    });
}

TEST_CASE("A ray meets the half-open grid where it should") {
    const auto out = evaluate({}, Probe::approach,
                              {{0.0, 0.0, 0.0, 0.0, 0.0, 1.0},
                               {1.0, 1.0, 6.0, 0.0, 0.0, -1.0},
                               {0.0, 1.0, -2.0, 0.0, 0.6, 0.8},
                               {4.0, 1.0, -2.0, 0.0, 0.0, 1.0},
                               {1.0, 1.0, 6.0, 0.0, 0.0, 1.0},
                               {1.0, -1.0, -9.0, 0.0, 0.8, 0.6}});
    const auto hit = [&](std::size_t row) {
        return std::tuple(out[row][0].bits, out[row][1].real(), out[row][2].bits);
    };
    CHECK(hit(0) == std::tuple(1U, 0.0, 3U));
    CHECK(hit(1) == std::tuple(1U, 0.0, 2U));
    CHECK((out[2][0].bits == 1 && out[2][2].bits == 2));
    CHECK_THAT(out[2][1].real(), WithinRel(2.5, 1e-6));
    CHECK(out[3][0].bits + out[4][0].bits + out[5][0].bits == 0);
}

TEST_CASE("A source's frame is that of MCX's inputs") {
    const auto out = evaluate({}, Probe::across, {{0.0, 0.0, -1.0, 0.25}, {0.6, 0.0, 0.8, 0.0}, {0.6, 0.0, 0.8, 1.25}});
    CHECK_THAT(dot(triple_at(out[0]), {0, 1, 0}), WithinAbs(1, 1e-6));
    CHECK_THAT(dot(triple_at(out[1]), {0.8, 0, -0.6}), WithinAbs(1, 1e-6));
    CHECK_THAT(dot(triple_at(out[2]), {0, 1, 0}), WithinAbs(1, 1e-6));
}

TEST_CASE("Tables are interpolated up to their last entry and no further") {
    for_each_row(Probe::interpolate,
                 {{0.0, 1.0, 3.0, 9.0, 100.0, 1.0}, {1.5, 1.0, 3.0, 9.0, 100.0, 6.0}, {2.0, 1.0, 3.0, 9.0, 100.0, 9.0}},
                 [](const Row& in, const Row& out) { REQUIRE(out[0].real() == in[5].real()); });
}
