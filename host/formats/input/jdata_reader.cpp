#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base64.hpp"
#include "compression.hpp"
#include "input_text.hpp"
#include "numeric_array.hpp"
#include "setting_values.hpp"

namespace mcxcl {

namespace {

Element jdata_element(const Json& type, const std::string& path) {
    const auto name = plain_name(type.get<std::string>());
    const auto* found = std::ranges::find(element_names, name == "logical" ? "uint8" : name, &ElementNames::jdata);
    if (found == element_names.end()) {
        throw InvalidValue(path, "is {}, but must be uint8 to uint64, int8 to int64, half, single or double",
                           quoted_value(type));
    }
    return found->element;
}

bool jdata_first_index_fastest(const Json& order, const std::string& path) {
    const auto name = plain_name(order.get<std::string>());
    if (name == "c" || name == "col" || name == "column") {
        return true;
    }
    if (name != "r" && name != "row") {
        throw InvalidValue(path, "is {}, but must be r, row, c, col or column", quoted_value(order));
    }
    return false;
}

/// Fills the array with `count` numbers, which must all keep their value in its type, but for a float's rounding.
template <typename NumberAt>
void store_numbers(NumericArray& array, std::uint64_t count, const NumberAt& number_of) {
    const auto& type = names_of(array.element);
    if (count != array.declared_bytes() / type.bytes) {
        throw InputError("it has {} values, but _ArraySize_ is {}", count, fmt::join(array.shape, " x "));
    }
    const bool is_integer = array.element < Element::f16;
    if (!is_integer) {
        array.element = Element::f32;
    }
    array.allocate();
    for (std::uint64_t index = 0; index < count; ++index) {
        const double number = number_of(index);
        if (is_integer) {
            const double wrapped = number < 0x1p63 ? number : std::min(number, 0x1p64 - 2048) - 0x1p64;
            const auto whole = wrapped >= -0x1p63 ? static_cast<std::int64_t>(wrapped) : 0;
            std::memcpy(&array.bytes[index * type.bytes], &whole, type.bytes);
            if (array[index] != number) {
                throw InputError("value {} is {}, which is no {}", index, number, type.jdata);
            }
        } else {
            const auto real = static_cast<float>(number);
            std::memcpy(&array.bytes[index * sizeof real], &real, sizeof real);
        }
    }
}

void store_packed(NumericArray& array, Compression method, const Json& data) {
    if (!data.is_string() && !data.is_binary()) {
        throw InputError("it is {}, but must be a text in base64", quoted_value(data));
    }
    const auto decoded =
        data.is_string() ? decode_base64(data.get_ref<const std::string&>()) : std::vector<std::byte>{};
    const auto packed = data.is_string() ? Bytes(decoded) : std::as_bytes(std::span(data.get_binary()));
    if (array.declared_bytes() > largest_decompressed_size(method, packed.size())) {
        throw InputError("its {} bytes cannot decode to the {} bytes of _ArraySize_ {}", packed.size(),
                         array.declared_bytes(), fmt::join(array.shape, " x "));
    }
    array.allocate();
    decompress(method, packed, std::as_writable_bytes(std::span(array.bytes)));
}

void store_plain(NumericArray& array, const Json& data) {
    if (data.is_array()) {
        store_numbers(array, data.size(), [&](std::size_t index) {
            return data[index].is_number() ? data[index].get<double>()
                                           : number_at(data[index], fmt::format("value {}", index));
        });
        // A double drops the low bits of a split voxel's eight bytes.
        for (std::size_t index = 0; names_of(array.element).bytes == 8 && index < data.size(); ++index) {
            if (data[index].is_number_integer()) {
                const auto exact = data[index].get<std::uint64_t>();
                std::memcpy(&array.bytes[index * sizeof exact], &exact, sizeof exact);
            }
        }
        return;
    }
    if (data.is_number()) {
        store_plain(array, Json::array({data}));
        return;
    }
    // A binary file may hold the values in a narrower type than the array's own.
    const auto marker = data.is_binary() ? static_cast<char>(data.get_binary().subtype()) : '\0';
    const auto* stored = std::ranges::find(element_names, marker, &ElementNames::bjdata);
    if (stored != element_names.end() && stored->element != array.element) {
        const NumericArray values{.element = stored->element, .bytes = data.get_binary()};
        store_numbers(array, values.count(), [&](std::size_t index) { return values[index]; });
        return;
    }
    store_packed(array, Compression::base64, data);
}

}  // namespace

NumericArray read_jdata_array(const Json& object, const std::string& path) {
    NumericArray array{jdata_element(object["_ArrayType_"], member_path(path, "_ArrayType_")), object["_ArraySize_"],
                       jdata_first_index_fastest(object["_ArrayOrder_"], member_path(path, "_ArrayOrder_"))};
    const auto* key = object.contains("_ArrayData_") ? "_ArrayData_" : "_ArrayZipData_";
    if (!object.contains(key)) {
        throw InvalidValue(path, "has neither _ArrayData_ nor _ArrayZipData_");
    }
    try {
        if (object.contains("_ArrayData_")) {
            store_plain(array, object[key]);
        } else {
            const auto* name = std::ranges::find(compression_names, object["_ArrayZipType_"].get<std::string>());
            store_packed(array, static_cast<Compression>(name - compression_names.begin()), object[key]);
        }
    } catch (const InputError& error) {
        throw InvalidValue(member_path(path, key), "cannot be read: {}", error.what());
    }
    return array;
}

}  // namespace mcxcl
