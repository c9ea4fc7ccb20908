#include "replay.hpp"

#include <algorithm>
#include <cmath>

#include "scene.hpp"

namespace mcxcl {

namespace {

double absorption_depth(const Scene& scene, const StoredPhotons& stored, std::size_t photon) {
    const std::size_t media = scene.media.size() - 1;
    double depth = 0;
    for (std::size_t medium = 0; medium < media; ++medium) {
        depth += double{scene.media[medium + 1].mua} * stored.paths[photon * media + medium];
    }
    return depth * scene.voxel_size;
}

}  // namespace

std::vector<double> forgiven_depths(const Scene& scene) {
    const bool apart = scene.replay && scene.replay->detector < 0;
    std::vector<double> depths(apart ? scene.detectors.size() : 1, INFINITY);
    const double deepest = -std::log(faintest_replayed_weight);
    if (scene.replay && scene.replay->stored && is_replay_sum(scene.recording.quantity)) {
        const StoredPhotons& stored = *scene.replay->stored;
        for (std::size_t photon = 0; photon < stored.detectors.size(); ++photon) {
            const auto group = apart ? static_cast<std::size_t>(stored.detectors[photon] - 1) : 0;
            if (group < depths.size() && depths[group] > deepest) {
                depths[group] = std::min(depths[group], absorption_depth(scene, stored, photon));
            }
        }
    }
    // One is kept in hand, so that no rounding can lift a weight above that of its launch.
    std::ranges::transform(depths, depths.begin(), [deepest](double depth) {
        return depth > deepest && std::isfinite(depth) ? std::floor(depth) - 1 : 0;
    });
    return depths;
}

}  // namespace mcxcl
