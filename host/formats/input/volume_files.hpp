// Readers of the files that can hold a volume. They throw InputError without the file's name.
#pragma once

#include <filesystem>
#include <istream>
#include <optional>
#include <span>

#include "numeric_array.hpp"
#include "output_settings.hpp"

namespace mcxcl {

/// A volume with what its header says.
struct VolumeImage {
    VoxelRecords records;
    std::optional<std::array<double, 3>> voxel_edges;  ///< mm
    std::optional<Placement> placement;
};

VolumeImage read_nifti(const std::filesystem::path& path);
/// From the tree of a .jnii or .bnii file.
VolumeImage read_jnifti(const Json& tree);
VolumeImage read_npy(std::istream& stream);

/// The bytes from the stream's position to its end.
std::uint64_t bytes_left(std::istream& stream);
/// Fills the array from the rest of the stream, which must be just as long. `expectation` says why it should be.
void read_rest(std::istream& stream, NumericArray& array, std::string_view expectation);

/// Sets the image's voxel edges and placement from a header whose lengths are in units of `unit` mm.
void set_geometry(VolumeImage& image, std::span<const double> edges, std::optional<Placement> placement, double unit);

}  // namespace mcxcl
