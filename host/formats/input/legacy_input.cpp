#include "legacy_input.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "input_text.hpp"

namespace mcxcl {

namespace {

/// The lines that hold items. Whatever follows a line's items is a comment.
class LegacyLines {
public:
    LegacyLines(std::string_view text, std::string_view name) : rest_(text), name_(name) {
        if (constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF"; rest_.starts_with(byte_order_mark)) {
            rest_.remove_prefix(byte_order_mark.size());
        }
    }

    bool at_end() {
        while (words_.empty() && !rest_.empty()) {
            const auto line = rest_.substr(0, rest_.find_first_of("\r\n"));
            rest_.remove_prefix(line.size());
            rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
            ++line_;
            std::istringstream items{std::string(line.substr(0, line.find('#')))};
            words_.assign(std::istream_iterator<std::string>(items), {});
        }
        return words_.empty();
    }

    std::string word(std::string_view meaning) { return take(meaning).front(); }

    std::vector<double> numbers(std::size_t least, std::size_t most, std::string_view meaning) {
        std::vector<double> values;
        for (const auto& item : take(meaning)) {
            const auto value = parse_number(item);
            if (values.size() == most || (!value && values.size() >= least && item.find_first_of("0123456789") != 0)) {
                break;
            }
            if (!value) {
                fail(fmt::format("{} is not a number; this line gives {}", quoted_value(item), meaning));
            }
            values.push_back(*value);
        }
        if (values.size() < least) {
            fail(fmt::format("{} takes {} numbers, but there are {}", meaning, least, values.size()));
        }
        return values;
    }

    [[nodiscard]] std::size_t count(double value) const {
        if (!(value >= 0 && value <= UINT32_MAX) || value != std::floor(value)) {
            fail(fmt::format("the count is {}, but must be a whole number from 0", value));
        }
        return static_cast<std::size_t>(value);
    }

private:
    std::vector<std::string> take(std::string_view meaning) {
        if (at_end()) {
            fail(fmt::format("the file ends before {}", meaning));
        }
        return std::exchange(words_, {});
    }

    [[noreturn]] void fail(const std::string& problem) const {
        throw InputError("{}, line {} (read as a legacy .inp file): {}", name_, line_, problem);
    }

    std::string_view rest_;
    std::string_view name_;
    std::size_t line_ = 0;
    std::vector<std::string> words_;
};

void read_legacy_domain(LegacyLines& lines, Json& domain) {
    domain["VolumeFile"] = lines.word("the volume file's name");
    for (const auto* axis : {"x", "y", "z"}) {
        const auto values = lines.numbers(2, 2, fmt::format("the voxel size and count along {}", axis));
        domain["Step"].push_back(values[0]);
        domain["Dim"].push_back(values[1]);
    }
    domain["Media"].push_back({0, 0, 1, 1});
    for (auto left = lines.count(lines.numbers(1, 1, "the number of media")[0]); left > 0; --left) {
        const auto values = lines.numbers(4, 4, "a medium's mus, g, mua and n");
        domain["Media"].push_back({values[2], values[0], values[1], values[3]});
    }
}

Json read_legacy_detectors(LegacyLines& lines) {
    auto detectors = Json::array();
    const auto heading = lines.numbers(1, 2, "the number of detectors and their radius");
    for (auto left = lines.count(heading[0]); left > 0; --left) {
        const auto values = lines.numbers(heading.size() == 2 ? 3 : 4, 4, "a detector's position and radius");
        detectors.push_back(
            {{"Pos", {values[0], values[1], values[2]}}, {"R", values.size() == 4 ? values[3] : heading[1]}});
    }
    return detectors;
}

void read_legacy_source_type(LegacyLines& lines, Json& source) {
    const auto type = lower_case(lines.word("the source type"));
    source["Type"] = type;
    source["Param1"] = lines.numbers(4, 4, "the source's Param1");
    source["Param2"] = lines.numbers(4, 4, "the source's Param2");
    if (type == "pattern" || type == "pattern3d") {
        source["Pattern"]["Data"] = lines.word("the pattern file's name");
    }
}

}  // namespace

Json parse_legacy(std::string_view text, std::string_view name) {
    LegacyLines lines(text, name);
    Json scene;
    auto& source = scene["Optode"]["Source"];
    scene["Session"]["ID"] = name;
    scene["Session"]["Photons"] = lines.numbers(1, 1, "the photon count")[0];
    scene["Session"]["RNGSeed"] = lines.numbers(1, 1, "the seed")[0];
    const auto position = lines.numbers(3, 4, "the source's position");
    source["Pos"] = {position[0], position[1], position[2]};
    scene["Domain"]["OriginType"] = position.size() == 4 ? position[3] : 0;
    source["Dir"] = lines.numbers(3, 4, "the source's direction");
    const auto times = lines.numbers(3, 3, "T0, T1 and Dt");
    scene["Forward"] = {{"T0", times[0]}, {"T1", times[1]}, {"Dt", times[2]}};
    read_legacy_domain(lines, scene["Domain"]);
    scene["Optode"]["Detector"] = read_legacy_detectors(lines);
    if (!lines.at_end()) {
        read_legacy_source_type(lines, source);
    }
    return scene;
}

}  // namespace mcxcl
