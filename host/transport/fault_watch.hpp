// Turns what the kernel reports about a scene that cannot run into errors.
#pragma once

#include <cstdint>

#include "scene.hpp"
#include "shared.h"

namespace mcxcl {

class FaultWatch {
public:
    /// In one chunk the kernel finds a source that misses by itself, so there every emitter counts as lit.
    FaultWatch(const Scene& scene, bool chunked) : scene_(scene), lit_emitters_(chunked ? 0 : UINT32_MAX) {}

    [[nodiscard]] kernel::Word lit_emitters() const { return lit_emitters_; }

    /// Throws InputError. `photons` is how many have been handed out.
    void check(const kernel::Status& status, std::uint64_t photons);

private:
    const Scene& scene_;
    kernel::Word lit_emitters_;
    std::uint64_t dark_draws_ = 0;
};

}  // namespace mcxcl
