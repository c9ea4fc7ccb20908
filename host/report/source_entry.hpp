#pragma once

#include <array>

#include "scene.hpp"

namespace mcxcl {

/// Where the middle of an emitter's beam first meets tissue.
struct SourceEntry {
    std::array<double, 3> position{};   ///< in voxel edges; the emitter's middle if the beam's axis meets no tissue
    std::array<double, 3> direction{};  ///< of length 1
    Extent voxel{};                     ///< the one at the position, or else the nearest
};

SourceEntry source_entry(const Scene& scene, const Emitter& emitter);

}  // namespace mcxcl
