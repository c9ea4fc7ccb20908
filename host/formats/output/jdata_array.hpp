// Large arrays, described but not copied.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "byte_stream.hpp"
#include "volume.hpp"

namespace mcxcl {

struct JDataArray {
    std::string_view type;  ///< JData's name: "single", "uint8", "uint16", "uint32" or "int32"
    std::vector<std::uint64_t> shape;
    bool first_index_fastest = false;
    ByteSource bytes;
};

/// The voxels' values as [Nx, Ny, Nz] with z fastest, from value_of(index with x fastest).
template <typename Value, typename ValueOf>
JDataArray voxel_array(std::string_view type, Extent size, ValueOf value_of) {
    const std::uint64_t plane = std::uint64_t{size[0]} * size[1];
    const auto fill = [=](std::uint64_t first, std::span<Value> values) {
        for (auto value = values.begin(); value != values.end();) {
            const std::uint64_t column = first / size[2];
            const std::uint64_t bottom = column / size[1] + column % size[1] * size[0];
            for (auto z = first % size[2]; z < size[2] && value != values.end(); ++z, ++first) {
                *value++ = value_of(bottom + z * plane);
            }
        }
    };
    return {type, {size[0], size[1], size[2]}, false, generated_source<Value>(plane * size[2], fill)};
}

/// These are views, which their arguments must outlive.
/// The labels as [Nx, Ny, Nz] with z fastest, in the type that the volume holds them in.
JDataArray label_array(const Volume& volume);
JDataArray float_array(std::span<const float> values, std::vector<std::uint64_t> shape, bool first_index_fastest);

}  // namespace mcxcl
