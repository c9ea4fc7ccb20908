// Results to files. Every function throws FileError for a file that cannot be written.
#pragma once

#include <filesystem>
#include <vector>

#include "output_settings.hpp"
#include "photon_file.hpp"
#include "result.hpp"
#include "scene.hpp"

namespace mcxcl {

/// Finds, before the run, what would stop `write_results` after it, and leaves nothing behind.
/// Throws InputError if the chosen format cannot hold the scene's output.
void check_destination(const Scene& scene, const OutputSettings& settings);

/// Writes the volume, the detected photons and the trajectories that the scene records. Returns their paths.
std::vector<std::filesystem::path> write_results(const Scene& scene, const Result& result,
                                                 const OutputSettings& settings);
/// The same with detected photons that the result does not hold.
std::vector<std::filesystem::path> write_results(const Scene& scene, const Result& result,
                                                 const OutputSettings& settings, const RowArrays& detections);

/// Writes the volume of `errors` under the stem ID_stderr. Returns the paths.
std::vector<std::filesystem::path> write_errors(const Scene& scene, const Result& errors, OutputSettings settings);

std::filesystem::path detections_path(const OutputSettings& settings);

bool is_root_missing(const OutputSettings& settings);
/// Makes the root folder if it is missing. The functions that write into it do so themselves.
void create_root(const OutputSettings& settings);

/// Writes the labels, with a mark on the surface voxels that a detector covers. Returns the path.
std::filesystem::path write_mask(const Scene& scene, const OutputSettings& settings);

}  // namespace mcxcl
