// The tables from which polarised light draws its scattering angles.
#pragma once

#include <vector>

#include "scene.hpp"
#include "shared.h"

namespace mcxcl {

/// Equally many bins for each medium from 1 on. Empty unless the light is polarised.
std::vector<kernel::MieBin> mie_table(const Scene& scene);

}  // namespace mcxcl
