#include "tissue_survey.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>

namespace mcxcl {

namespace {

/// The mean of value_of(voxel), unless the sample finds no tissue.
template <typename ValueOf>
std::optional<double> tissue_mean(const Volume& volume, ValueOf value_of) {
    constexpr int samples = 4096;
    const auto voxels = static_cast<double>(volume.voxel_count());
    double sum = 0;
    int count = 0;
    for (int sample = 0; sample < samples; ++sample) {
        // Steps of the golden ratio fall in no pattern with the rows of the grid.
        const auto voxel = static_cast<std::uint64_t>(std::fmod(sample * std::numbers::phi, 1.0) * voxels);
        if (volume.label(voxel) != 0) {
            sum += value_of(voxel);
            ++count;
        }
    }
    return count == 0 ? std::nullopt : std::optional(sum / count);
}

}  // namespace

double typical_scattering(const Scene& scene) {
    const Volume& volume = scene.volume;
    const auto logarithm = [&](std::uint64_t voxel) {
        const double mus = volume.mus.empty() ? scene.media[volume.label(voxel)].mus : volume.mus[voxel];
        return std::log(mus * scene.voxel_size + 0.05);
    };
    return std::exp(tissue_mean(volume, logarithm).value_or(0));
}

double uniform_share(const Volume& volume) {
    const std::uint64_t row = volume.size[0];
    const std::uint64_t last = volume.voxel_count() - 1;
    const auto is_inside = [&](std::uint64_t voxel) {
        const std::array<std::uint64_t, 3> reaches{8, 2 * row, 2 * row * volume.size[1]};
        return std::ranges::all_of(reaches, [&](std::uint64_t reach) {
            return volume.label(std::min(voxel + reach, last)) == volume.label(voxel) &&
                   volume.label(voxel - std::min(voxel, reach)) == volume.label(voxel);
        });
    };
    return tissue_mean(volume, is_inside).value_or(0);
}

}  // namespace mcxcl
