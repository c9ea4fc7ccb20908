// Scattering by one sphere of real refractive index.
#pragma once

#include <complex>
#include <vector>

#include "scene.hpp"

namespace mcxcl {

/// The distinct elements of a sphere's scattering matrix at one angle. s34 has the sign that MCX gives it.
struct ScatteringMatrix {
    double s11 = 0, s12 = 0, s33 = 0, s34 = 0;
};

/// Of the spheres of one medium, from 1, of a scene with polarised light.
[[nodiscard]] double size_parameter_of(const Scene& scene, std::size_t medium);

class MieSphere {
public:
    /// The size parameter is the circumference in wavelengths of the host, and the index is relative to the host.
    MieSphere(double size_parameter, double relative_index);
    /// The spheres of one medium, from 1, of a scene with polarised light.
    MieSphere(const Scene& scene, std::size_t medium);

    [[nodiscard]] double efficiency() const;
    [[nodiscard]] double mean_cosine() const;
    [[nodiscard]] ScatteringMatrix matrix(double cosine) const;

private:
    double size_;
    std::vector<std::complex<double>> electric_, magnetic_;
};

}  // namespace mcxcl
