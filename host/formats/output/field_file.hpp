// The volume output, or the adjoint Jacobians made from it, in each of its formats.
#pragma once

#include <ostream>

#include "output_settings.hpp"
#include "result.hpp"
#include "scene.hpp"

namespace mcxcl {

/// Of the values, before any compression.
std::uint64_t field_file_bytes(const Scene& scene);

/// The file that holds the values; for the format `hdr` that is the .img file.
void write_field(const Scene& scene, const Result& result, const OutputSettings& settings, std::ostream& stream);

/// The .hdr file.
void write_field_header(const Scene& scene, const Result& result, const OutputSettings& settings, std::ostream& stream);

}  // namespace mcxcl
