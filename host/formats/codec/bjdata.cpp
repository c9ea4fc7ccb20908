// nlohmann's own reader makes a 16-byte value of every element, has no limit on depth, and lacks the `B` marker
// that Python's bjdata writes.
#include "bjdata.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "error.hpp"

namespace mcxcl {

namespace {

using Json = nlohmann::json;

constexpr int deepest_bjdata = 64;

struct NumberType {
    char marker;
    const char* name;
    std::size_t size;
    Json (*load)(const std::byte*);
};

template <typename Number>
constexpr NumberType number_type(char marker, const char* name) {
    return {marker, name, sizeof(Number), [](const std::byte* bytes) {
                Number number{};
                std::memcpy(&number, bytes, sizeof number);
                // Like the text parser, keep whole numbers from 0 up as unsigned.
                return std::is_integral_v<Number> && number >= 0 ? Json(static_cast<std::uint64_t>(number))
                                                                 : Json(number);
            }};
}

constexpr std::array number_types{
    number_type<std::uint8_t>('U', "uint8"),   number_type<std::int8_t>('i', "int8"),
    number_type<std::uint16_t>('u', "uint16"), number_type<std::int16_t>('I', "int16"),
    number_type<std::uint32_t>('m', "uint32"), number_type<std::int32_t>('l', "int32"),
    number_type<std::uint64_t>('M', "uint64"), number_type<std::int64_t>('L', "int64"),
    number_type<float>('d', "single"),         number_type<double>('D', "double"),
};

class BjdataParser {
public:
    BjdataParser(Bytes bytes, std::endian order) : bytes_(bytes), order_(order) {}

    Json value(char marker, int depth, bool as_binary = false) {
        if (depth > deepest_bjdata) {
            fail(fmt::format("values are nested more than {} deep", deepest_bjdata));
        }
        switch (marker) {
            case 'Z':
                return nullptr;
            case 'T':
            case 'F':
                return marker == 'T';
            case 'C':
                return text(1);
            case 'S':
            case 'H':
                return text(length());
            case '[':
                return accept('$') ? typed_array(depth, as_binary) : array(depth);
            case '{':
                return object(depth);
            default:
                return number(type_of(marker));
        }
    }

    char next_marker() {
        skip_no_ops();
        return std::to_integer<char>(take(1)[0]);
    }

private:
    [[noreturn]] void fail(std::string_view reason) const {
        throw InputError("not valid Binary JData (little-endian, Draft 2) at byte {}: {}", position_, reason);
    }

    Bytes take(std::uint64_t count, std::size_t size = 1) {
        if (count > (bytes_.size() - position_) / size) {
            fail("the file ends too early");
        }
        position_ += count * size;
        return bytes_.subspan(position_ - count * size, count * size);
    }

    void skip_no_ops() {
        while (position_ < bytes_.size() && bytes_[position_] == std::byte{'N'}) {
            ++position_;
        }
    }

    bool accept(char marker) {
        skip_no_ops();
        const bool found = position_ < bytes_.size() && std::to_integer<char>(bytes_[position_]) == marker;
        position_ += found ? 1 : 0;
        return found;
    }

    [[nodiscard]] const NumberType& type_of(char marker) const {
        const auto* type =
            std::ranges::find(number_types, marker == 'B' || marker == 'C' ? 'U' : marker, &NumberType::marker);
        if (type == number_types.end()) {
            fail(fmt::format("0x{:02x} is no known type marker", static_cast<unsigned char>(marker)));
        }
        return *type;
    }

    [[nodiscard]] Json load(const NumberType& type, const std::byte* bytes) const {
        if (order_ == std::endian::little) {
            return type.load(bytes);
        }
        std::array<std::byte, sizeof(double)> reversed{};
        std::reverse_copy(bytes, bytes + type.size, reversed.begin());
        return type.load(reversed.data());
    }

    Json number(const NumberType& type) { return load(type, take(type.size).data()); }

    [[nodiscard]] std::uint64_t as_length(const Json& count) const {
        if (!count.is_number_unsigned()) {
            fail("a length must be a whole number from 0 up");
        }
        return count.get<std::uint64_t>();
    }

    std::uint64_t length() { return as_length(number(type_of(next_marker()))); }

    std::string text(std::uint64_t size) { return {reinterpret_cast<const char*>(take(size).data()), size}; }

    /// Calls `read_item` as often as the container's count says, or else until its closing marker.
    template <typename Read>
    void read_items(char closer, Read read_item) {
        if (accept('#')) {
            for (auto count = length(); count > 0; --count) {
                read_item();
            }
            return;
        }
        while (!accept(closer)) {
            read_item();
        }
    }

    Json array(int depth) {
        Json items = Json::array();
        read_items(']', [&] { items.push_back(value(next_marker(), depth + 1)); });
        return items;
    }

    Json object(int depth) {
        const auto common = accept('$') ? std::optional(next_marker()) : std::nullopt;
        Json members = Json::object();
        read_items('}', [&] {
            const auto key = text(length());
            members[key] =
                value(common ? *common : next_marker(), depth + 1, key == "_ArrayData_" || key == "_ArrayZipData_");
        });
        return members;
    }

    [[nodiscard]] std::uint64_t element_count(const Json& shape) const {
        std::uint64_t count = 1;
        for (const auto& axis : shape) {
            const auto size = as_length(axis);
            if (size != 0 && count > bytes_.size() / size) {
                fail("an array has more elements than the file has bytes");
            }
            count *= size;
        }
        return count;
    }

    /// Draft 2 has only numbers in typed arrays, but MCX writes texts there too.
    Json text_array() {
        Json items = Json::array();
        read_items(']', [&] { items.push_back(text(length())); });
        return items;
    }

    Json typed_array(int depth, bool as_binary) {
        if (accept('S')) {
            return text_array();
        }
        const NumberType& type = type_of(next_marker());
        if (!accept('#')) {
            fail("a typed array needs a count");
        }
        const Json dimensions = accept('[') ? value('[', depth + 1) : Json::array({length()});
        // Dimensions inside a second pair of brackets mean that the first index runs fastest.
        const bool column_major = dimensions.is_array() && dimensions.size() == 1 && dimensions[0].is_array();
        const Json& shape = column_major ? dimensions[0] : dimensions;
        const auto count = element_count(shape);
        const Bytes elements = take(count, type.size);
        const bool is_list = shape.size() <= 1 || (shape.size() == 2 && (shape.front() == 1 || shape.back() == 1));
        if (is_list && !as_binary) {
            Json items = Json::array();
            for (std::uint64_t index = 0; index < count; ++index) {
                items.push_back(load(type, &elements[index * type.size]));
            }
            return items;
        }
        const auto* first = reinterpret_cast<const std::uint8_t*>(elements.data());
        Json binary = Json::binary(std::vector<std::uint8_t>(first, first + elements.size()), type.marker);
        if (as_binary) {
            return binary;
        }
        return {{"_ArrayType_", type.name},
                {"_ArraySize_", shape},
                {"_ArrayOrder_", column_major ? "c" : "r"},
                {"_ArrayData_", std::move(binary)}};
    }

    Bytes bytes_;
    std::endian order_;
    std::size_t position_ = 0;
};

}  // namespace

nlohmann::json parse_bjdata(Bytes bytes, std::endian order) {
    BjdataParser parser(bytes, order);
    return parser.value(parser.next_marker(), 0);
}

}  // namespace mcxcl
