// The types of element that an array can have.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <variant>

namespace mcxcl {

/// A value, and with it a type.
using Element = std::variant<std::uint8_t, std::int32_t, std::int64_t, float, double>;

struct ElementType {
    std::string_view name;
    std::string_view numpy_name;
    std::string_view kernel_switch;
    Element one;
};

/// In the order of Element's alternatives.
inline constexpr std::array element_types{
    ElementType{"u8", "|u1", "TYPE_U8", std::uint8_t{1}},
    ElementType{"i32", "<i4", "TYPE_I32", std::int32_t{1}},
    ElementType{"i64", "<i8", "TYPE_I64", std::int64_t{1}},
    ElementType{"f32", "<f4", "TYPE_F32", 1.0F},
    ElementType{"f64", "<f8", "TYPE_F64", 1.0},
};

inline const ElementType& type_of(const Element& element) {
    return element_types.at(element.index());
}

inline std::uint64_t element_bytes(const Element& element) {
    return std::visit([](auto value) { return sizeof value; }, element);
}

}  // namespace mcxcl
