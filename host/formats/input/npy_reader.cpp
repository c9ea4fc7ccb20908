// NumPy's format: a magic word, a version, the header's length, a Python dictionary, and the elements.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "input_text.hpp"
#include "scene_limits.hpp"
#include "volume_files.hpp"

namespace mcxcl {

namespace {

std::string read_npy_header(std::istream& stream) {
    constexpr std::uint32_t longest_header = 65535;
    std::array<char, 8> start{};
    std::uint32_t length = 0;
    stream.read(start.data(), start.size());
    stream.read(reinterpret_cast<char*>(&length), start[6] == 1 ? 2 : 4);
    std::string header(std::min(length, longest_header), ' ');
    stream.read(header.data(), static_cast<std::streamsize>(header.size()));
    if (!stream || std::string_view(start.data(), 6) != "\x93NUMPY" || length > longest_header) {
        throw InputError("it does not begin with the header of a .npy file");
    }
    std::erase_if(header, [](char character) { return character == ' ' || character == '\'' || character == '"'; });
    return header;
}

std::string npy_entry(const std::string& header, const std::string& opening, const char* closings) {
    const auto found = header.find(opening);
    if (found == std::string::npos) {
        throw InputError("its header lacks \"{}\"", opening);
    }
    const auto start = found + opening.size();
    return header.substr(start, header.find_first_of(closings, start) - start);
}

std::vector<std::uint64_t> npy_shape(const std::string& header) {
    std::vector<std::uint64_t> shape;
    std::istringstream lengths(npy_entry(header, "shape:(", ")"));
    for (std::string word; std::getline(lengths, word, ',');) {
        const double length = parse_number(word).value_or(0);
        allowed::axis_length.require("the length of an axis", length);
        shape.push_back(static_cast<std::uint64_t>(length));
    }
    return shape;
}

}  // namespace

VolumeImage read_npy(std::istream& stream) {
    const auto header = read_npy_header(stream);
    const auto type = npy_entry(header, "descr:", ",}");
    const auto code = type.substr(type.empty() ? 0 : 1);
    const auto* names = std::ranges::find(element_names, code == "b1" ? "u1" : code, &ElementNames::numpy);
    if (names == element_names.end()) {
        throw InputError("its elements are not plain integers, floats or booleans");
    }
    NumericArray array{names->element, npy_shape(header), npy_entry(header, "fortran_order:", ",}") == "True"};
    read_rest(stream, array, fmt::format("its shape {}", fmt::join(array.shape, " x ")));
    if (type.starts_with('>')) {
        array.swap_byte_order();
    }
    return {to_voxel_records(std::move(array))};
}

}  // namespace mcxcl
