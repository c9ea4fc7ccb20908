// The voxels of one window, on the device.
#pragma once

#include <optional>

#include "program.hpp"
#include "scene.hpp"
#include "shared.h"

namespace mcxcl {

class WindowVoxels {
public:
    /// An array that the program does not read takes no room.
    WindowVoxels(Context& context, const Program& program, std::uint64_t voxels, std::uint64_t summary_labels);

    void load(const Scene& scene, const kernel::Window& window);

    Buffer labels, label_summary, mua, mus, g, n, mixtures, splits;

private:
    void summarize_labels(const kernel::Window& window);
    void measure_clearances(const kernel::Window& window);

    std::optional<Kernel> clearance_kernel_, summary_kernel_;
};

}  // namespace mcxcl
