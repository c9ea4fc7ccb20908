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
    std::string_view type;  ///< JData's name: "single", "uint8", "uint16" or "uint32"
    std::vector<std::uint64_t> shape;
    bool first_index_fastest = false;
    ByteSource bytes;
};

/// These are views, which their arguments must outlive.
/// The labels as [Nx, Ny, Nz] with z fastest, in the type that the volume holds them in.
JDataArray label_array(const Volume& volume);
JDataArray float_array(std::span<const float> values, std::vector<std::uint64_t> shape, bool first_index_fastest);

}  // namespace mcxcl
