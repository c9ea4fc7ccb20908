#include "mie.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include "testing.hpp"

using namespace mcxcl;

TEST_CASE("Spheres scatter as Bohren and Huffman's and Wiscombe's test cases say") {
    const auto [size, index, efficiency, mean_cosine, tolerance] =
        GENERATE(table<double, double, double, double, double>({
            {5.212820, 1.55, 3.10543, 0.63314, 1e-5},
            {10, 0.75, 2.232265, 0.896473, 1e-6},
            {10, 1.5, 2.8820, 0.742913, 5e-5},
            {100, 1.5, 2.0944, 0.818246, 5e-5},
        }));
    const MieSphere sphere(size, index);
    CHECK_THAT(sphere.efficiency(), WithinAbs(efficiency, tolerance));
    CHECK_THAT(sphere.mean_cosine(), WithinAbs(mean_cosine, tolerance));
}

TEST_CASE("A scene's spheres are measured in wavelengths of their host") {
    const Scene scene{.media = {{}, {}, {.n = 1.25F}},
                      .polarization = Polarization{.suspensions = {{}, {0.42, 1.55 * 1.25}}},
                      .wavelength = 632.8};
    // Bohren and Huffman's efficiency of backscattering.
    CHECK_THAT(4 * MieSphere(scene, 2).matrix(-1).s11 / std::pow(5.212820, 2), WithinAbs(2.92534, 2e-5));
}

TEST_CASE("Small spheres scatter as Rayleigh says") {
    const double size = GENERATE(1e-4, 1e-3, 1e-2);
    const double index = GENERATE(0.75, 1.001, 1.59);
    const MieSphere sphere(size, index);
    const double squared = index * index;
    const double strength = std::pow(size, 6) * std::pow((squared - 1) / (squared + 2), 2);
    const double next_order = 2 * size * size;
    CHECK_THAT(sphere.efficiency(), WithinRel(8 * strength / (3 * size * size), next_order));
    const double mean_cosine = size * size * (squared + 2) * (squared + 3) / (15 * (2 * squared + 3));
    CHECK_THAT(sphere.mean_cosine(), WithinRel(mean_cosine, 1e-3));
    for (const double cosine : {-1.0, -0.3, 0.0, 0.8, 1.0}) {
        const auto matrix = sphere.matrix(cosine);
        CHECK_THAT(matrix.s11 / strength, WithinAbs((cosine * cosine + 1) / 2, next_order));
        CHECK_THAT(matrix.s12 / strength, WithinAbs((cosine * cosine - 1) / 2, next_order));
        CHECK_THAT(matrix.s33 / strength, WithinAbs(cosine, next_order));
        CHECK_THAT(matrix.s34 / strength, WithinAbs(0, next_order));
    }
}

TEST_CASE("Large spheres scatter twice what falls on them, at the mean cosine of ray optics") {
    const MieSphere drop(GENERATE(10000.0, 20000.0), 1.33);
    // The rim adds 2 x^(-2/3), and the light that passes through interferes by up to 8 / x.
    CHECK_THAT(drop.efficiency(), WithinAbs(2, 6e-3));
    CHECK_THAT(drop.mean_cosine(), WithinAbs(0.885, 1e-3));
}

TEST_CASE("The matrix of any sphere is that of a pure state, and integrates to its efficiency and mean cosine") {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> unit;
    for (int trial = 0; trial < 20; ++trial) {
        // Multiples of pi are zeros of the first Riccati-Bessel function.
        const double size = trial < 3 ? (trial + 1) * std::numbers::pi : 0.01 * std::pow(5000, unit(random));
        const MieSphere sphere(size, 0.6 + 2 * unit(random));
        constexpr int steps = 8000;
        double total = 0;
        double forward = 0;
        double impurity = 0;
        for (int step = 0; step < steps; ++step) {
            const double angle = (step + 0.5) * std::numbers::pi / steps;
            const auto matrix = sphere.matrix(std::cos(angle));
            const double share = 2 * matrix.s11 * std::sin(angle) * std::numbers::pi / steps / (size * size);
            total += share;
            forward += share * std::cos(angle);
            impurity = std::max(impurity, std::abs(std::hypot(matrix.s12, matrix.s33, matrix.s34) / matrix.s11 - 1));
        }
        CAPTURE(size);
        CHECK_THAT(total, WithinRel(sphere.efficiency(), 1e-4));
        CHECK_THAT(forward / total, WithinAbs(sphere.mean_cosine(), 1e-4));
        CHECK(impurity < 1e-12);
    }
}

TEST_CASE("The matrix is that of Bohren and Huffman's table, but for the sign of s34") {
    const MieSphere sphere(2 * std::numbers::pi * 0.525 / 0.6328, 1.55);
    const auto matrix = sphere.matrix(std::cos(std::numbers::pi / 5));
    CHECK_THAT(matrix.s11 / sphere.matrix(1).s11, WithinRel(0.0355355, 1e-5));
    CHECK_THAT(matrix.s12 / matrix.s11, WithinAbs(0.534997, 1e-5));
    CHECK_THAT(matrix.s33 / matrix.s11, WithinAbs(0.686967, 1e-5));
    CHECK_THAT(matrix.s34 / matrix.s11, WithinAbs(0.491787, 1e-5));
}
