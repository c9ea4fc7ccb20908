#include "pacing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace mcxcl {

namespace {

/// The geometric mean of the tissue's scattering per voxel edge, from a sample of the voxels.
double typical_scattering(const Scene& scene) {
    const Volume& volume = scene.volume;
    const std::uint64_t voxels = volume.voxel_count();
    constexpr int samples = 4096;
    double sum = 0;
    int count = 0;
    for (int sample = 0; sample < samples; ++sample) {
        // Steps of the golden ratio fall in no pattern with the rows of the grid.
        const double fraction = std::fmod(sample * std::numbers::phi, 1.0);
        const auto voxel = static_cast<std::uint64_t>(fraction * static_cast<double>(voxels));
        if (const auto label = volume.label(voxel); label != 0) {
            const double mus = volume.mus.empty() ? scene.media[label].mus : volume.mus[voxel];
            sum += std::log(mus * scene.voxel_size + 0.05);
            ++count;
        }
    }
    return count == 0 ? 1 : std::exp(sum / count);
}

}  // namespace

void choose_rhythm(kernel::Job& job, const Scene& scene, const Device& device) {
    // An isotropic ray meets 1.5 faces per voxel edge.
    const double scatters_per_face = typical_scattering(scene) / 1.5;
    const auto turns = [](double wanted) {
        return static_cast<kernel::Word>(std::clamp(std::round(wanted), 1.0, 12.0));
    };
    job.scatters_per_pass = turns(1.5 * std::sqrt(scatters_per_face));
    job.crossings_per_pass = turns(1.5 / std::sqrt(scatters_per_face));
    // Rare events wait for the end of a round. A GPU pays for each round with all its lanes, and so has longer ones.
    const double turns_per_round = device.is_cpu ? 4 : 22;
    job.passes = turns(turns_per_round / (job.scatters_per_pass + 0.5 * job.crossings_per_pass));
}

void LaunchLength::observe(std::uint32_t rounds, double seconds, bool saturated) {
    // With a great many idle work-items, the overhead is both large and uncertain.
    const bool costly = overhead_ > 0.01;
    const double wanted = costly ? seconds_ + 3 * overhead_ : seconds_;
    const double fitting = rounds * std::min(wanted / seconds, 16.0);
    if (seconds > wanted || ((saturated || costly) && fitting > rounds_)) {
        rounds_ = std::clamp(fitting, 1.0, 1e9);
    }
}

}  // namespace mcxcl
