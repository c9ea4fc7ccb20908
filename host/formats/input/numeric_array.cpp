#include "numeric_array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "host_memory.hpp"
#include "parallel.hpp"
#include "scene_limits.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

/// Reverses the axes in one plane of constant y, by tiles that stay in the cache.
template <typename Width>
void reverse_plane(const std::uint8_t* from, std::uint8_t* to, Extent size, std::uint64_t y, Width width) {
    constexpr std::uint64_t tile = 16;
    const std::uint64_t nx = size[0];
    const std::uint64_t ny = size[1];
    const std::uint64_t nz = size[2];
    for (std::uint64_t first_x = 0; first_x < nx; first_x += tile) {
        const auto end_x = std::min(first_x + tile, nx);
        for (std::uint64_t z = 0; z < nz; ++z) {
            for (auto x = first_x; x < end_x; ++x) {
                std::memcpy(to + width * (x + nx * (y + ny * z)), from + width * (z + nz * (y + ny * x)), width);
            }
        }
    }
}

}  // namespace

float half_value(std::uint16_t bits) {
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    float size = fraction == 0 ? std::numeric_limits<float>::infinity() : std::numeric_limits<float>::quiet_NaN();
    if (exponent < 31) {
        size = std::ldexp(static_cast<float>(exponent == 0 ? 2 * fraction : 1024 + fraction), exponent - 25);
    }
    return (bits >> 15) != 0 ? -size : size;
}

std::uint64_t NumericArray::declared_bytes() const {
    std::uint64_t total = names_of(element).bytes;
    for (const auto length : shape) {
        total = checked_product({total, length});
    }
    return total;
}

void NumericArray::allocate() {
    require_host_memory(declared_bytes(), fmt::format("an array of {} values", fmt::join(shape, " x ")));
    bytes.resize(declared_bytes());
}

void NumericArray::swap_byte_order() {
    const auto width = static_cast<std::ptrdiff_t>(names_of(element).bytes);
    for (auto start = bytes.begin(); start != bytes.end(); start += width) {
        std::reverse(start, start + width);
    }
}

void NumericArray::rescale(double slope, double offset) {
    if (slope == 0 || (slope == 1 && offset == 0)) {
        return;
    }
    NumericArray scaled{Element::f32, shape, first_index_fastest};
    scaled.allocate();
    for (std::uint64_t index = 0; index < count(); ++index) {
        const auto value = static_cast<float>(slope * (*this)[index] + offset);
        std::memcpy(&scaled.bytes[index * sizeof value], &value, sizeof value);
    }
    *this = std::move(scaled);
}

double NumericArray::operator[](std::uint64_t index) const {
    switch (element) {
        case Element::u8:
            return as<std::uint8_t>(index);
        case Element::i8:
            return as<std::int8_t>(index);
        case Element::u16:
            return as<std::uint16_t>(index);
        case Element::i16:
            return as<std::int16_t>(index);
        case Element::u32:
            return as<std::uint32_t>(index);
        case Element::i32:
            return as<std::int32_t>(index);
        case Element::u64:
            return static_cast<double>(as<std::uint64_t>(index));
        case Element::i64:
            return static_cast<double>(as<std::int64_t>(index));
        case Element::f16:
            return half_value(as<std::uint16_t>(index));
        case Element::f32:
            return as<float>(index);
        case Element::f64:
            break;
    }
    return as<double>(index);
}

std::vector<std::uint8_t> reverse_axes(std::span<const std::uint8_t> records, const Extent& size) {
    require_host_memory(records.size(), "reordering the volume");
    std::vector<std::uint8_t> reversed(records.size());
    const std::size_t width = records.size() / size[0] / size[1] / size[2];
    parallel_for(size[1], [&](std::size_t y) {
        // A width that the compiler knows makes each copy one instruction.
        if (width == 1) {
            reverse_plane(records.data(), reversed.data(), size, y, std::integral_constant<std::size_t, 1>{});
        } else if (width == 4) {
            reverse_plane(records.data(), reversed.data(), size, y, std::integral_constant<std::size_t, 4>{});
        } else {
            reverse_plane(records.data(), reversed.data(), size, y, width);
        }
    });
    return reversed;
}

Extent grid_size(std::span<const std::uint64_t> shape) {
    Extent size{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto length = axis < shape.size() ? shape[axis] : 1;
        allowed::axis_length.require(fmt::format("the length along {}", "xyz"[axis]), static_cast<double>(length));
        size.at(axis) = static_cast<std::uint32_t>(length);
    }
    return size;
}

VoxelRecords to_voxel_records(NumericArray array) {
    VoxelRecords records{grid_size(array.shape)};
    const auto voxels = checked_product({records.size[0], records.size[1], records.size[2]});
    records.channels = array.count() / voxels;
    if (records.channels < 1 || records.channels > 8) {
        throw InputError("the array's shape is {}, but must be Nx x Ny x Nz, then at most 8 values for each voxel",
                         fmt::join(array.shape, " x "));
    }
    if (!array.first_index_fastest) {
        array.bytes = reverse_axes(array.bytes, records.size);
    } else if (records.channels > 1) {
        // The channels lie one after another.
        const std::uint64_t width = names_of(array.element).bytes;
        require_host_memory(array.bytes.size(), "reordering the volume");
        const auto planes = array.bytes;
        for (std::uint64_t channel = 0; channel < records.channels; ++channel) {
            for (std::uint64_t voxel = 0; voxel < voxels; ++voxel) {
                std::memcpy(&array.bytes[width * (channel + records.channels * voxel)],
                            &planes[width * (voxel + voxels * channel)], width);
            }
        }
    }
    records.values = std::move(array);
    return records;
}

}  // namespace mcxcl
