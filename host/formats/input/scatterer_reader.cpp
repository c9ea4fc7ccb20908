// What scatters the light: spheres of a given size, for polarisation, and their motion, for correlation.
#include <cmath>
#include <numbers>

#include "job_reader.hpp"
#include "mie.hpp"
#include "validation.hpp"

namespace mcxcl {

namespace {

/// A medium that already scatters keeps its mus if its g is 1, and else its mus (1 - g). Only otherwise does rho count.
void take_mie_values(Medium& medium, const MieSphere& sphere, const Json& row) {
    const double g = sphere.mean_cosine();
    double mus = medium.mus;
    if (mus == 0) {
        const double radius = row["radius"];
        mus = 1000 * sphere.efficiency() * std::numbers::pi * radius * radius * row["rho"].get<double>();
    } else if (medium.g < 1) {
        mus *= (1 - double{medium.g}) / (1 - g);
    }
    medium = {row["mua"], static_cast<float>(mus), static_cast<float>(g), medium.n};
}

std::vector<double> usual_lags() {
    constexpr int count = 200;
    std::vector<double> lags(count);
    for (int lag = 0; lag < count; ++lag) {
        lags[lag] = std::pow(10.0, -7 + 6.0 * lag / (count - 1));
    }
    return lags;
}

}  // namespace

void read_polarization(JobReader& reader) {
    const auto& rows = reader["Domain.MieScatter"];
    if (!is_given(rows)) {
        return;
    }
    auto& scene = reader.job.scene;
    if (reader["Session.DoTrajStokes"] == 1 && scene.recording.trajectory_points > 0) {
        throw InvalidValue("Session.DoTrajStokes", "is 1, but mcx-cl does not support Stokes vectors in trajectories");
    }
    auto& polarization = scene.polarization.emplace();
    polarization.stokes = reader["Optode.Source"].value("IQUV", polarization.stokes);
    for (const auto& row : rows) {
        polarization.suspensions.push_back({row["radius"], row["nsph"]});
        if (const auto medium = polarization.suspensions.size(); medium < scene.media.size()) {
            scene.media[medium].n = row["nmed"];
        }
    }
    validate_polarization(scene);
    for (std::size_t medium = 1; medium < scene.media.size(); ++medium) {
        take_mie_values(scene.media[medium], MieSphere(scene, medium), rows[medium - 1]);
    }
}

void read_correlation(JobReader& reader) {
    const auto& lags = reader["Session.Lags"];
    if (!is_given(reader["Domain.Brownian"])) {
        if (is_given(lags)) {
            reader.warn("Session.Lags", "Session.Lags is ignored, since Domain.Brownian is not given");
        }
        return;
    }
    auto& scene = reader.job.scene;
    std::vector<double> brownian = reader["Domain.Brownian"];
    if (brownian.size() == 1 && !scene.media.empty()) {
        brownian = std::vector(scene.media.size() - 1, brownian.front());
    }
    scene.recording.correlation = {std::move(brownian),
                                   is_given(lags) ? lags.get<std::vector<double>>() : usual_lags()};
}

}  // namespace mcxcl
