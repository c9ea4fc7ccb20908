// An array in the caller's memory.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "numeric_array.hpp"

namespace mcxcl {

struct ArrayView {
    Element element = Element::u8;
    std::vector<std::uint64_t> shape;
    bool first_index_fastest = false;
    std::span<const std::uint8_t> bytes;

    [[nodiscard]] NumericArray copy() const;
};

/// The MediaFormat that pmcxcl takes a volume of this type and shape for. Throws InputError.
std::string_view media_format_of(const ArrayView& volume);

/// Of a volume that has a format. If it has four axes, the first must be the fastest. Throws InputError.
VoxelRecords to_voxel_records(const ArrayView& volume);

}  // namespace mcxcl
