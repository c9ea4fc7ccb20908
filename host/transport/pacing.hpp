// How the photon loop spends its turns. None of this changes a result.
#pragma once

#include <cstdint>

#include "layout.hpp"
#include "scene.hpp"
#include "shared.h"

namespace mcxcl {

/// Sets how often a pass scatters and advances, from how often the scene's photons will do each, and how long rare
/// events wait.
void choose_rhythm(kernel::Job& job, const Scene& scene, const Layout& layout);

/// The passes that make a launch last about as long as wanted, learnt from the launches so far.
class LaunchLength {
public:
    /// `overhead` is the time of a launch that does nothing, which fewer passes cannot shorten.
    LaunchLength(double seconds, double overhead) : seconds_(seconds), overhead_(overhead) {}

    [[nodiscard]] std::uint32_t passes() const { return static_cast<std::uint32_t>(passes_); }

    /// `saturated` says that every work-item had work throughout; other launches cannot show that more would fit.
    void observe(std::uint32_t passes, double seconds, std::uint64_t record_bytes, bool saturated);

private:
    double seconds_;
    double overhead_;
    double passes_ = 512;
};

}  // namespace mcxcl
