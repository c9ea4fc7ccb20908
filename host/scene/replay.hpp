// Sending detected photons along their paths again.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace mcxcl {

/// All that a photon's path depends on, besides the scene.
struct PhotonOrigin {
    std::uint64_t number = 0;
    std::uint32_t seed = 0;
};

/// What an earlier run recorded of its detected photons.
struct StoredPhotons {
    std::vector<PhotonOrigin> origins;
    std::vector<int> detectors;  ///< of each photon: from 1, or -1 for a detecting face
    std::vector<float> paths;    ///< of each photon, in voxel edges, from medium 1 on
};

/// Photons of other detectors, and those that arrive outside the gates, count for nothing.
struct Replay {
    /// 0 pools all detectors, -1 keeps a field for each sphere, and k > 0 uses only the k-th.
    int detector = 0;
    /// The run's photon k is the k-th of these. If there are none, each of the scene's own photons is first rehearsed,
    /// and replayed at once if it is detected.
    std::shared_ptr<const StoredPhotons> stored;
};

struct Scene;

/// A replay sum loses its digits where the photons weigh less than this, relative to the heaviest launch.
inline constexpr double faintest_replayed_weight = 1e-12;

/// For each detector that a replay keeps apart, or for all together: the optical depth that is taken off its stored
/// photons while they are summed. It is 0 unless even the brightest of them is too faint. Normalising undoes it.
std::vector<double> forgiven_depths(const Scene& scene);

}  // namespace mcxcl
