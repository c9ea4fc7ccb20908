// An array of any file format, once its header is understood.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "json_dialect.hpp"
#include "volume.hpp"

namespace mcxcl {

enum class Element : std::uint8_t { u8, i8, u16, i16, u32, i32, u64, i64, f16, f32, f64 };

/// What each format calls a type of element.
struct ElementNames {
    Element element;
    std::size_t bytes;
    std::string_view jdata;
    std::string_view numpy;
    int nifti;
    char bjdata;
};

inline constexpr std::array<ElementNames, 11> element_names{{
    {Element::u8, 1, "uint8", "u1", 2, 'U'},
    {Element::i8, 1, "int8", "i1", 256, 'i'},
    {Element::u16, 2, "uint16", "u2", 512, 'u'},
    {Element::i16, 2, "int16", "i2", 4, 'I'},
    {Element::u32, 4, "uint32", "u4", 768, 'm'},
    {Element::i32, 4, "int32", "i4", 8, 'l'},
    {Element::u64, 8, "uint64", "u8", 1280, 'M'},
    {Element::i64, 8, "int64", "i8", 1024, 'L'},
    {Element::f16, 2, "half", "f2", -1, 'h'},
    {Element::f32, 4, "single", "f4", 16, 'd'},
    {Element::f64, 8, "double", "f8", 64, 'D'},
}};

constexpr const ElementNames& names_of(Element element) {
    return element_names.at(static_cast<std::size_t>(element));
}

/// The value of an IEEE half-precision number.
float half_value(std::uint16_t bits);

struct NumericArray {
    Element element = Element::u8;
    std::vector<std::uint64_t> shape;
    bool first_index_fastest = false;
    std::vector<std::uint8_t> bytes;

    /// What the shape asks for. Throws MemoryError if that overflows.
    [[nodiscard]] std::uint64_t declared_bytes() const;
    /// Sizes `bytes` to the shape. Throws MemoryError if the host has no room.
    void allocate();
    void swap_byte_order();
    /// Replaces the elements by slope * element + offset, unless the slope is 0 or nothing would change.
    void rescale(double slope, double offset);

    [[nodiscard]] std::uint64_t count() const { return bytes.size() / names_of(element).bytes; }
    /// The elements in the order of storage.
    [[nodiscard]] double operator[](std::uint64_t index) const;

    /// The `index`-th of the values that the bytes are when read as a `Value`.
    template <typename Value>
    [[nodiscard]] Value as(std::uint64_t index) const {
        Value value{};
        std::memcpy(&value, &bytes[index * sizeof value], sizeof value);
        return value;
    }
};

/// Decodes a JData array whose keys and values are normalised. Throws InvalidValue.
NumericArray read_jdata_array(const Json& object, const std::string& path);
/// The same for one as a file has it.
NumericArray read_annotated(Json object, const std::string& path);

/// Voxel after voxel with x fastest, each with all its channels.
struct VoxelRecords {
    Extent size{};
    std::uint64_t channels = 1;
    NumericArray values;  ///< its shape and order say nothing any more
};

/// The first three lengths of a shape, with 1 for any that is missing. Throws InputError.
Extent grid_size(std::span<const std::uint64_t> shape);

/// The first three axes are x, y and z, and all others make the channels. Throws InputError.
VoxelRecords to_voxel_records(NumericArray array);

/// Turns records with the last of three indices fastest into records with the first fastest.
std::vector<std::uint8_t> reverse_axes(std::span<const std::uint8_t> records, const Extent& size);

}  // namespace mcxcl
