#include "mie.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace mcxcl {

namespace {

/// psi_j'(z) / psi_j(z) for j from 0 to `last`. The recurrence is stable only downwards, and forgets its arbitrary
/// start only above j = z, over a number of orders that grows with the cube root of z.
std::vector<double> logarithmic_derivatives(double z, std::size_t last) {
    const auto start = std::max(last, static_cast<std::size_t>(z + 8 * std::cbrt(z))) + 16;
    std::vector<double> derivatives(last + 1);
    double derivative = 0;
    for (std::size_t order = start; order > 0; --order) {
        const double ratio = static_cast<double>(order) / z;
        derivative = ratio - 1 / (derivative + ratio);
        if (order <= last + 1) {
            derivatives[order - 1] = derivative;
        }
    }
    return derivatives;
}

}  // namespace

double size_parameter_of(const Scene& scene, std::size_t medium) {
    const double radius = scene.polarization.value().suspensions.at(medium - 1).radius;
    return 2 * std::numbers::pi * radius * scene.media.at(medium).n / (scene.wavelength / 1000);
}

MieSphere::MieSphere(double size_parameter, double relative_index) : size_(size_parameter) {
    const auto terms = static_cast<std::size_t>(size_ + 4.05 * std::cbrt(size_) + 2);
    const auto inside = logarithmic_derivatives(size_ * relative_index, terms);
    const auto outside = logarithmic_derivatives(size_, terms);
    // The Riccati-Bessel functions psi + i chi of the last two orders, which begin as 0 and -1.
    std::complex<double> last(std::sin(size_), std::cos(size_));
    std::complex<double> before(std::cos(size_), -std::sin(size_));
    for (std::size_t order = 1; order <= terms; ++order) {
        const double ratio = static_cast<double>(order) / size_;
        auto zeta = (2 * ratio - 1 / size_) * last - before;
        if (ratio > 1) {
            // Here psi decays, and the upward recurrence would lose it in rounding.
            zeta.real(last.real() / (outside[order] + ratio));
        }
        const auto coefficient = [&](double derivative) {
            const auto denominator = (derivative + ratio) * zeta - last;
            return denominator.real() / denominator;
        };
        electric_.push_back(coefficient(inside[order] / relative_index));
        magnetic_.push_back(coefficient(inside[order] * relative_index));
        before = last;
        last = zeta;
    }
}

MieSphere::MieSphere(const Scene& scene, std::size_t medium)
    : MieSphere(size_parameter_of(scene, medium),
                scene.polarization.value().suspensions.at(medium - 1).index / scene.media.at(medium).n) {}

double MieSphere::efficiency() const {
    double sum = 0;
    for (std::size_t term = 0; term < electric_.size(); ++term) {
        sum += static_cast<double>(2 * term + 3) * (std::norm(electric_[term]) + std::norm(magnetic_[term]));
    }
    return 2 * sum / (size_ * size_);
}

double MieSphere::mean_cosine() const {
    const auto overlap = [](std::complex<double> a, std::complex<double> b) { return (a * std::conj(b)).real(); };
    double sum = 0;
    for (std::size_t term = 0; term < electric_.size(); ++term) {
        const auto j = static_cast<double>(term + 1);
        sum += (2 * j + 1) / (j * (j + 1)) * overlap(electric_[term], magnetic_[term]);
        if (term + 1 < electric_.size()) {
            sum += j * (j + 2) / (j + 1) *
                   (overlap(electric_[term], electric_[term + 1]) + overlap(magnetic_[term], magnetic_[term + 1]));
        }
    }
    return sum == 0 ? 0 : 4 * sum / (efficiency() * size_ * size_);
}

ScatteringMatrix MieSphere::matrix(double cosine) const {
    std::complex<double> perpendicular;
    std::complex<double> parallel;
    double pi = 1;
    double pi_before = 0;
    for (std::size_t term = 0; term < electric_.size(); ++term) {
        // Wiscombe's form of the angular recurrence. The division is off the chain from one term to the next.
        const auto j = static_cast<double>(term + 1);
        const double reciprocal = 1 / (j * (j + 1));
        const double step = cosine * pi - pi_before;
        const double tau = j * step - pi_before;
        const double weight = (2 * j + 1) * reciprocal;
        perpendicular += electric_[term] * (weight * pi) + magnetic_[term] * (weight * tau);
        parallel += electric_[term] * (weight * tau) + magnetic_[term] * (weight * pi);
        pi_before = pi;
        pi = cosine * pi + step + step * ((j + 1) * reciprocal);
    }
    const auto product = std::conj(perpendicular) * parallel;
    return {.s11 = (std::norm(parallel) + std::norm(perpendicular)) / 2,
            .s12 = (std::norm(parallel) - std::norm(perpendicular)) / 2,
            .s33 = product.real(),
            .s34 = product.imag()};
}

}  // namespace mcxcl
