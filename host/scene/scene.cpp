#include "scene.hpp"

#include <algorithm>

namespace mcxcl {

std::span<const Emitter> Source::active_emitters() const {
    const std::span all(emitters);
    return selection > 0 ? all.subspan(selection - 1, 1) : all;
}

bool Scene::has_detectors() const {
    return !detectors.empty() || std::ranges::any_of(faces, &Face::detects);
}

bool Scene::detects() const {
    return recording.detections && has_detectors();
}

bool Scene::is_complex() const {
    return replay ? is_phased(recording.quantity) : frequency > 0;
}

PhotonOrigin Scene::origin_of(std::uint64_t photon) const {
    return replay && replay->stored ? replay->stored->origins.at(photon) : PhotonOrigin{photon, seed};
}

std::optional<int> Scene::flat_axis() const {
    if (std::ranges::count(volume.size, 1U) != 1) {
        return std::nullopt;
    }
    return static_cast<int>(std::ranges::find(volume.size, 1U) - volume.size.begin());
}

}  // namespace mcxcl
