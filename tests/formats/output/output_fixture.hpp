// A made-up result in a temporary folder, and readers for what is written there.
#pragma once

#include <fmt/core.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "base64.hpp"
#include "bjdata.hpp"
#include "testing.hpp"
#include "write_outputs.hpp"

namespace mcxcl {

inline std::string file_content(const std::filesystem::path& path) {
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    return content.str();
}

template <typename Value>
std::vector<Value> values_in(std::string_view bytes) {
    std::vector<Value> values(bytes.size() / sizeof(Value));
    std::ranges::copy(std::as_bytes(std::span(bytes)).first(values.size() * sizeof(Value)),
                      std::as_writable_bytes(std::span(values)).begin());
    return values;
}

template <typename Value>
Value value_at(std::string_view bytes, std::size_t offset) {
    return values_in<Value>(bytes.substr(offset, sizeof(Value))).at(0);
}

inline nlohmann::json read_tree(const std::filesystem::path& path) {
    const auto content = file_content(path);
    const bool binary = path.extension() == ".bnii" || path.extension() == ".jdb";
    return binary ? parse_bjdata(std::as_bytes(std::span(content))) : nlohmann::json::parse(content);
}

/// The bytes of a JData array object, as values of any type.
template <typename Value>
std::vector<Value> array_values(const nlohmann::json& array) {
    const bool zipped = array.contains("_ArrayZipData_");
    const auto& data = array.at(zipped ? "_ArrayZipData_" : "_ArrayData_");
    const auto decoded = data.is_string() ? decode_base64(data.get<std::string>()) : std::vector<std::byte>();
    const Bytes stream = data.is_string() ? Bytes(decoded) : std::as_bytes(std::span(data.get_binary()));
    std::size_t size = array.at("_ArrayType_") == "uint8" ? 1 : 4;
    for (const std::size_t axis : array.at("_ArraySize_")) {
        size *= axis;
    }
    const auto name = array.value("_ArrayZipType_", "base64");
    const auto method = std::ranges::find(compression_names, name) - compression_names.begin();
    std::vector<Value> values(size / sizeof(Value));
    decompress(static_cast<Compression>(method), stream, std::as_writable_bytes(std::span(values)));
    return values;
}

struct OutputFixture {
    Scene scene;
    Result result;
    OutputSettings settings;
    const std::filesystem::path folder =
        std::filesystem::temp_directory_path() / fmt::format("mcx-cl-test-{}", std::random_device()());

    OutputFixture() {
        std::filesystem::create_directory(folder);
        settings.root = folder;
        settings.id = "run";
        scene.media.resize(3);
        scene.recording.normalization = Normalization::none;
        resize({4, 3, 2});
    }
    OutputFixture(const OutputFixture&) = delete;
    OutputFixture& operator=(const OutputFixture&) = delete;
    ~OutputFixture() { std::filesystem::remove_all(folder); }

    /// Call after any change to the gates, patterns or sources. The field is left empty.
    void resize(Extent size) {
        scene.volume.size = size;
        result.field = Field(field_shape(scene).cell_count());
        scene.source.patterns.assign(scene.source.pattern_count, 1);
    }

    void deposit(std::uint64_t cell, std::int64_t amount) {
        const auto sum = WideInteger::shifted(amount, Field::fraction_bits);
        result.field.add(cell, std::span(&sum, 1));
    }

    std::vector<std::filesystem::path> write(OutputFormat format) {
        settings.format = format;
        return write_results(scene, result, settings);
    }

    [[nodiscard]] std::ptrdiff_t entries() const {
        return std::distance(std::filesystem::directory_iterator(folder), {});
    }
};

}  // namespace mcxcl
