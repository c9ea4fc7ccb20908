#include "mie_table.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

#include "mie.hpp"
#include "parallel.hpp"

namespace mcxcl {

namespace {

/// Several for each lobe of the largest sphere's pattern, which has about one for each unit of the size parameter.
std::size_t bin_count(const Scene& scene) {
    double largest = 0;
    for (std::size_t medium = 1; medium < scene.media.size(); ++medium) {
        largest = std::max(largest, size_parameter_of(scene, medium));
    }
    return static_cast<std::size_t>(std::clamp(48 * largest, 512.0, 4096.0));
}

/// The bins narrow toward the forward peak.
double edge_cosine(std::size_t edge, std::size_t bins) {
    const double fraction = static_cast<double>(edge) / static_cast<double>(bins);
    return std::cos(std::numbers::pi * fraction * fraction);
}

/// Fills in the bin's angles and matrix, by Gauss's rule of two points, and returns its integral of s11.
double integrate(const MieSphere& sphere, double least, double most, kernel::MieBin& bin) {
    const double middle = std::midpoint(least, most);
    const double offset = (most - middle) * std::numbers::inv_sqrt3;
    const ScatteringMatrix low = sphere.matrix(middle - offset);
    const ScatteringMatrix high = sphere.matrix(middle + offset);
    const double s11 = low.s11 + high.s11;
    bin = {.least_cosine = static_cast<float>(least),
           .width = static_cast<float>(most - least),
           .s12 = static_cast<float>((low.s12 + high.s12) / s11),
           .s33 = static_cast<float>((low.s33 + high.s33) / s11),
           .s34 = static_cast<float>((low.s34 + high.s34) / s11)};
    return s11 * (most - least);
}

/// Vose's construction: each bin that has less than the mean is topped up from one that has more.
void choose_aliases(std::span<kernel::MieBin> bins, std::vector<double> weights) {
    const double mean = std::reduce(weights.begin(), weights.end()) / static_cast<double>(weights.size());
    std::vector<std::size_t> light;
    std::vector<std::size_t> heavy;
    for (std::size_t bin = 0; bin < bins.size(); ++bin) {
        bins[bin].share = 1;
        (weights[bin] < mean ? light : heavy).push_back(bin);
    }
    while (!light.empty() && !heavy.empty()) {
        const std::size_t taker = light.back();
        const std::size_t giver = heavy.back();
        light.pop_back();
        bins[taker].share = static_cast<float>(weights[taker] / mean);
        bins[taker].alias = static_cast<float>(giver);
        weights[giver] -= mean - weights[taker];
        if (weights[giver] < mean) {
            heavy.pop_back();
            light.push_back(giver);
        }
    }
}

}  // namespace

std::vector<kernel::MieBin> mie_table(const Scene& scene) {
    if (!scene.polarization) {
        return {};
    }
    const std::size_t count = bin_count(scene);
    std::vector<kernel::MieBin> table(count * (scene.media.size() - 1));
    parallel_for(scene.media.size() - 1, [&](std::size_t index) {
        const MieSphere sphere(scene, index + 1);
        const auto bins = std::span(table).subspan(index * count, count);
        std::vector<double> weights(count);
        for (std::size_t bin = 0; bin < count; ++bin) {
            weights[bin] = integrate(sphere, edge_cosine(bin + 1, count), edge_cosine(bin, count), bins[bin]);
        }
        choose_aliases(bins, std::move(weights));
    });
    return table;
}

}  // namespace mcxcl
