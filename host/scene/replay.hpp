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

}  // namespace mcxcl
