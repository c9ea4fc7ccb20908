#include "array_view.hpp"

#include <fmt/format.h>

#include "host_memory.hpp"
#include "scene_limits.hpp"

namespace mcxcl {

NumericArray ArrayView::copy() const {
    require_host_memory(bytes.size(), "a copy of the array");
    return {element, shape, first_index_fastest, {bytes.begin(), bytes.end()}};
}

std::string_view media_format_of(const ArrayView& volume) {
    if (volume.shape.size() == 3) {
        return "byte";
    }
    const auto channels = volume.shape.size() == 4 ? volume.shape.front() : 0;
    const auto width = names_of(volume.element).bytes;
    if (volume.element >= Element::f16 && channels >= 1 && channels <= 4) {
        return std::array{"mua_float", "muamus_float", "labelplus", "asgn_float"}.at(channels - 1);
    }
    if (width == 1 && (channels == 4 || channels == 8)) {
        return channels == 4 ? "asgn_byte" : "svmc";
    }
    if (width == 2 && (channels == 2 || channels == 3)) {
        return channels == 2 ? "muamus_short" : "mixlabel";
    }
    throw InputError(
        "it is {} of shape ({}), but must be labels (Nx, Ny, Nz), floats (1 to 4, Nx, Ny, Nz), 16-bit integers "
        "(2 or 3, Nx, Ny, Nz) or bytes (4 or 8, Nx, Ny, Nz); a flat domain needs an axis of length 1",
        names_of(volume.element).jdata, fmt::join(volume.shape, ", "));
}

VoxelRecords to_voxel_records(const ArrayView& volume) {
    const auto axes = std::span(volume.shape).last(3);
    VoxelRecords records{grid_size(axes), volume.shape.size() == 4 ? volume.shape.front() : 1};
    records.values = volume.first_index_fastest
                         ? volume.copy()
                         : NumericArray{.element = volume.element, .bytes = reverse_axes(volume.bytes, records.size)};
    return records;
}

}  // namespace mcxcl
