// The voxels of one window, on the device.
#pragma once

#include "buffer.hpp"
#include "scene.hpp"
#include "shared.h"

namespace mcxcl {

class WindowVoxels {
public:
    /// Room for windows of the shape of `window`. An array that the scene lacks takes none.
    WindowVoxels(Context& context, const Scene& scene, const kernel::Window& window);

    void load(const Scene& scene, const kernel::Window& window);

    Buffer labels, mua, mus, g, n, mixtures;
};

}  // namespace mcxcl
