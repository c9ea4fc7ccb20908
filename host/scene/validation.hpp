// What makes a scene valid. Messages name values by their keys in MCX's JSON, which is how users know them.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "invalid_value.hpp"
#include "scene.hpp"

namespace mcxcl {

/// Voxels stay valid for as long as the voxel size and the number of media stay the same.
enum class Voxels : std::uint8_t { unchecked, known_valid };

/// Throws InvalidValue for the first value that cannot be simulated. Returns what is legal but probably a mistake.
Warnings validate(const Scene& scene, std::span<const std::string> source_types, Voxels voxels = Voxels::unchecked);

/// The part of `validate` that concerns the source.
void validate_source(const Scene& scene, std::span<const std::string> source_types);

/// The part that concerns replay, adjoint output and the other optional physics, and refuses what cannot go together.
void validate_features(const Scene& scene);
/// Parts of that, for a scene that has these members. Mie theory may be applied once the first has passed.
void validate_polarization(const Scene& scene);
void validate_stored_photons(const Scene& scene);

/// The cells of one pattern, as an emitter's parameters give them; 0 if this type of source takes no pattern.
std::uint64_t pattern_cells(const std::string& source_type, const Emitter& emitter);

/// Whether a photon could leave the tissue within the detector's sphere.
bool touches_surface(const Volume& volume, const Detector& detector);

/// "(3, 0, 7)"
std::string voxel_name(const Extent& size, std::uint64_t voxel);

}  // namespace mcxcl
