// The voxels of one window, on the device.
#pragma once

#include <optional>

#include "program.hpp"
#include "scene.hpp"
#include "shared.h"

namespace mcxcl {

class WindowVoxels {
public:
    /// Room for windows of the shape of `window`. An array that the scene lacks takes none.
    WindowVoxels(Context& context, const ProgramSource& source, const Scene& scene, const kernel::Window& window);

    void load(const Scene& scene, const kernel::Window& window);

    Buffer labels, mua, mus, g, n, mixtures, splits;

private:
    void measure_clearances(const kernel::Window& window);

    std::optional<Kernel> clearance_kernel_;
};

}  // namespace mcxcl
