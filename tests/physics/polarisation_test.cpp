// Stokes vectors against vector adding-doubling, and against the electric field of one scattering.
#include <complex>

#include "detected_rows.hpp"
#include "mie.hpp"
#include "solid.hpp"
#include "vector_algebra.hpp"

using namespace mcxcl;

namespace {

/// Polystyrene spheres in red light, in a block with matched faces.
Scene suspension_scene(Extent size, float mus, double diameter, float host_index, std::uint64_t photons) {
    Scene scene = block_scene(size, {0, mus, 0, host_index}, photons);
    scene.media[0].n = host_index;
    scene.polarization = {.suspensions = {{diameter / 2, 1.59}}};
    scene.wavelength = 632.8;
    scene.recording.volume = false;
    detect_everything(scene);
    return scene;
}

Double3 unit_vector(const Double3& vector) {
    return scaled(vector, 1 / length(vector));
}

/// The electric field's complex amplitudes along an axis and along direction x axis.
struct JonesVector {
    Double3 direction;
    Double3 axis;
    std::complex<double> along;
    std::complex<double> across;

    [[nodiscard]] JonesVector referred_to(const Double3& other) const {
        const double cosine = dot(other, axis);
        const double sine = dot(other, cross(direction, axis));
        return {direction, other, cosine * along + sine * across, cosine * across - sine * along};
    }

    [[nodiscard]] std::array<double, 4> stokes() const {
        const double intensity = std::norm(along) + std::norm(across);
        const auto product = 2.0 * std::conj(along) * across / intensity;
        return {1, (std::norm(along) - std::norm(across)) / intensity, product.real(), product.imag()};
    }
};

Double3 meridian_axis(const Double3& direction) {
    const auto east = cross({0, 0, 1}, direction);
    return length(east) == 0 ? Double3{1, 0, 0} : cross(unit_vector(east), direction);
}

/// With the matrix of an angle that is off by `slip`.
JonesVector scattered(const JonesVector& light, const MieSphere& sphere, const Double3& direction, double slip) {
    const auto normal = unit_vector(cross(light.direction, direction));
    const auto in_plane = light.referred_to(cross(normal, light.direction));
    const auto matrix = sphere.matrix(std::cos(std::acos(dot(light.direction, direction)) + slip));
    const auto parallel = std::polar(std::sqrt(matrix.s11 + matrix.s12), std::atan2(matrix.s34, matrix.s33));
    const JonesVector turned{direction, cross(normal, direction), parallel * in_plane.along,
                             std::sqrt(matrix.s11 - matrix.s12) * in_plane.across};
    return turned.referred_to(meridian_axis(direction));
}

/// The mean of s12 / s11 over the angles of scattering.
double mean_polarisation(const MieSphere& sphere) {
    double total = 0;
    double polarised = 0;
    for (int step = 0; step < 2000; ++step) {
        const auto matrix = sphere.matrix((step + 0.5) / 1000 - 1);
        total += matrix.s11;
        polarised += matrix.s12;
    }
    return polarised / total;
}

}  // namespace

TEST_CASE("Slabs of spheres reflect and transmit the I and Q of vector adding-doubling") {
    // The diameter in um and the host's index; reflected I and Q; transmitted Q.
    const auto [diameter, index, reflected, reflected_q, transmitted_q] =
        GENERATE(table<double, float, double, double, double>({
            {0.01, 1, 0.68867, -0.10421, -0.01227},
            {0.1, 1, 0.67689, -0.10101, -0.01277},
            {1, 1, 0.44799, 0.04992, 0.02340},
            {2, 1, 0.29301, 0.00900, 0.01198},
            {2.03, 1.33F, 0.10914, -0.01235, 0.01769},
        }));
    Scene scene = suspension_scene({2, 2, 2}, 2, diameter, index, 500000);
    set_boundaries(scene, Boundary::cyclic, {0, 1, 3, 4});
    scene.gates.width = 1e-7;
    const Result result = result_of(scene);
    REQUIRE(result.detections.rows() == scene.photons);
    std::array<SampleMean, 8> means;
    for (const auto& row : detected_rows(scene, result)) {
        const std::size_t face = row(record_exit_direction, 2) < 0 ? 0 : 1;
        for (std::size_t element = 0; element < means.size(); ++element) {
            means[element].add(element / 4 == face ? row(record_stokes, element % 4) : 0);
        }
    }
    const std::array<double, 8> expected{reflected, reflected_q, 0, 0, 1 - reflected, transmitted_q, 0, 0};
    for (std::size_t element = 0; element < means.size(); ++element) {
        CAPTURE(scene.polarization.value().suspensions[0].radius, element);
        CHECK_THAT(means[element].value(), WithinAbs(expected[element], means[element].noise() + 1e-5));
    }
}

TEST_CASE("One scattering turns the Stokes vector as it turns the electric field") {
    const Vector3 aim = GENERATE(Vector3{0, 0, 1}, Vector3{0, 0, -1}, Vector3{2, -1, -2}, Vector3{0, 1, 0});
    const double diameter = GENERATE(0.02, 0.5);
    CAPTURE(aim, diameter);
    const auto direction = unit_vector({aim[0], aim[1], aim[2]});
    const JonesVector light{direction, meridian_axis(direction), 0.9, std::polar(0.4, 0.7)};
    Scene scene = suspension_scene({4, 4, 4}, 0.25F, diameter, 1, 150000);
    scene.source.emitters[0] = {.position = {2, 2, 2}, .direction = aim};
    // I at launch is only a scale.
    std::ranges::transform(light.stokes(), scene.polarization.value().stokes.begin(),
                           [](double value) { return static_cast<float>(3 * value); });
    const MieSphere sphere(scene, 1);
    const Result result = result_of(scene);

    int wrong = 0;
    std::array<SampleMean, 3> excesses;
    const double bias = mean_polarisation(sphere) / 2;
    for (const auto& row : detected_rows(scene, result)) {
        const double events = row(record_scatter_counts);
        const auto leaving = unit_vector(row.vector(record_exit_direction));
        // Straight ahead there is no plane of scattering, and along z no meridian.
        if (events > 1 ||
            (events == 1 && std::max(std::abs(leaving[2]), std::abs(dot(leaving, direction))) > 1 - 1e-6)) {
            continue;
        }
        // The table holds one matrix for each bin of angles, and no bin reaches further than 0.009 from its mean.
        const auto stokes_at = [&](double slip) {
            return (events == 0 ? light : scattered(light, sphere, leaving, slip)).stokes();
        };
        const std::array expected{stokes_at(-0.009), stokes_at(0), stokes_at(0.009)};
        for (std::size_t element = 0; element < 4; ++element) {
            const auto [least, most] = std::minmax({expected[0][element], expected[1][element], expected[2][element]});
            const double found = row(record_stokes, element);
            wrong += found > least - 1e-3 && found < most + 1e-3 ? 0 : 1;
        }
        if (events == 1) {
            // The weight undoes the chance of escaping without a second event, which depends on the direction.
            const double weight = std::exp(0.25 * row(record_partial_paths));
            const double azimuth = std::atan2(dot(leaving, cross(direction, light.axis)), dot(leaving, light.axis));
            excesses[0].add(weight * (dot(leaving, direction) - sphere.mean_cosine()));
            excesses[1].add(weight * (std::cos(2 * azimuth) - bias * light.stokes()[1]));
            excesses[2].add(weight * (std::sin(2 * azimuth) - bias * light.stokes()[2]));
        }
    }
    CHECK(wrong == 0);
    for (const auto& excess : excesses) {
        CHECK_THAT(excess.value(), WithinAbs(0, excess.noise()));
    }
}
