// Detected photons, read back for replay. These throw InputError without the file's name.
#pragma once

#include <filesystem>
#include <string_view>

#include "array_view.hpp"
#include "scene.hpp"

namespace mcxcl {

/// Whether a seed's text is the name of a photon file.
bool names_photon_file(std::string_view text);

/// Those photons of a .mch, .jdat, .jdt or .jdb file that the scene's replay uses.
StoredPhotons read_photon_file(const std::filesystem::path& file, const Scene& scene);

/// The same from pmcxcl's arrays, which have a column for each photon. The scene's recording gives the layout.
StoredPhotons read_photon_arrays(const ArrayView& seeds, const ArrayView& records, const Scene& scene);

}  // namespace mcxcl
