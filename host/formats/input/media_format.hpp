// What MCX lets a voxel hold.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "numeric_array.hpp"
#include "scene.hpp"

namespace mcxcl {

struct MediaFormat {
    enum class Kind : std::uint8_t {
        labels,
        floats,  ///< optical properties, in any type of float
        packed,  ///< fields, in any types of integer that make up a raw file's element
    };

    std::string_view name;
    int code;
    Kind kind;
    Element element;  ///< a raw file's
    std::uint64_t channels;
    std::size_t least_media;
    void (*decode)(VoxelRecords&, Scene&);

    /// Whether a photon's path can be told apart by medium.
    [[nodiscard]] bool has_partial_paths() const { return code < 100; }
};

std::span<const MediaFormat> media_formats();
const MediaFormat& media_format(std::string_view name);

/// The `decode` of svmc. A volume in which no voxel has two labels gets no splits.
void decode_splits(VoxelRecords& records, Scene& scene);

/// Sets the volume of a scene that has its media and voxel size. Throws InputError, without the file's name.
void decode_voxels(VoxelRecords records, const MediaFormat& format, Scene& scene);

}  // namespace mcxcl
