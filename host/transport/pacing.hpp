// How the photon loop spends its turns. None of this changes a result.
#pragma once

#include <cstdint>

#include "device.hpp"
#include "scene.hpp"
#include "shared.h"

namespace mcxcl {

/// Sets how often a pass scatters and advances, from how often the scene's photons will do each.
void choose_rhythm(kernel::Job& job, const Scene& scene, const Device& device);

/// The rounds that make a launch last about as long as wanted, learnt from the launches so far.
class LaunchLength {
public:
    /// `overhead` is the time of a launch that does nothing, which fewer rounds cannot shorten.
    LaunchLength(double seconds, double overhead) : seconds_(seconds), overhead_(overhead) {}

    [[nodiscard]] std::uint32_t rounds() const { return static_cast<std::uint32_t>(rounds_); }

    /// `saturated` says that every work-item had work throughout; other launches cannot show that more would fit.
    void observe(std::uint32_t rounds, double seconds, bool saturated);

private:
    double seconds_;
    double overhead_;
    double rounds_ = 64;
};

}  // namespace mcxcl
