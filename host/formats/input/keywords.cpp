#include "keywords.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numbers>

#include "input_text.hpp"
#include "layered_settings.hpp"
#include "output_types.hpp"
#include "setting_values.hpp"

namespace mcxcl {

namespace {

/// Keywords that are no settings of a scene: those that the caller reads, then those without effect.
constexpr auto other_keywords = std::to_array<std::string_view>(
    {"vol",       "shapes",     "dumpmask",           "gpuid",      "nthread",  "maxalloc",     "maxmemory",
     "kerneldir", "checkpoint", "checkpointinterval", "resume",     "stderror", "targeterror",  "targetregion",
     "workload",  "nblocksize", "optlevel",           "isatomic",   "maxgate",  "compileropt",  "kernelfile",
     "isgpuinfo", "printnum",   "internalsrc",        "sradius",    "crop0",    "crop1",        "faststep",
     "isref3",    "isrefint",   "maxvoidstep",        "detphotons", "detdir",   "outputformat", "root"});

const std::vector<SettingFlag>& declared_keywords() {
    static const auto keywords = setting_keywords();
    return keywords;
}

[[noreturn]] void refuse_unknown_keyword(const std::string& word) {
    std::vector<std::string_view> names(other_keywords.begin(), other_keywords.end());
    for (const auto& keyword : declared_keywords()) {
        names.push_back(keyword.name);
    }
    auto meant = near_miss(word, names);
    for (const auto& keyword : declared_keywords()) {
        // Users of the command line and of scene files know the setting by other names.
        const auto& setting = *keyword.setting;
        const auto flag = setting.flags.substr(setting.flags.find(',') + 1);
        const std::array others{setting.key, flag.empty() ? setting.key : flag};
        meant = !meant && near_miss(word, others) ? keyword.name : meant;
    }
    if (meant) {
        throw InputError("the key {} is unknown; did you mean \"{}\"?", quoted_value(word), *meant);
    }
    std::ranges::sort(names);
    throw InputError("the key {} is unknown. Keys of your own may begin with _; the others are {}", quoted_value(word),
                     fmt::join(names, ", "));
}

/// Unlike in a scene file, where the first letter is enough, "flux" is the fluence rate.
Json output_letter(const Json& value) {
    if (const auto* type = find_output_type(value.is_string() ? plain_name(value.get<std::string>()) : "")) {
        return std::string(1, type->letter);
    }
    std::vector<std::string_view> names;
    for (const auto& type : output_types()) {
        names.push_back(type.names.front());
    }
    throw InputError("outputtype is {}, but must be one of {}", quoted_value(value), fmt::join(names, ", "));
}

/// A single row may stand for a list of one.
Json table_rows(Json rows, Interval length, const std::string& word) {
    if (!is_given(rows)) {
        return Json::array();
    }
    normalise_values(rows, {.type = ValueType::rows, .length = length}, word);
    return rows;
}

Json detector_records(const Json& positions, const Json& given_directions) {
    const auto directions = table_rows(given_directions, {3, 4}, "detdir");
    auto records = Json::array();
    for (const auto& row : table_rows(positions, {4, 4}, "detpos")) {
        records.push_back({{"Pos", {row[0], row[1], row[2]}}, {"R", row[3]}});
    }
    if (!records.empty() && directions.size() > 1 && directions.size() != records.size()) {
        throw InputError("detdir has {} rows, but must have one, or one for each of the {} rows of detpos",
                         directions.size(), records.size());
    }
    for (std::size_t index = 0; !directions.empty() && index < records.size(); ++index) {
        records[index]["Dir"] = directions[index % directions.size()];
    }
    return records;
}

Json setting_value(const std::string& word, const Json& keywords) {
    const auto& value = keywords[word];
    if (word == "outputtype") {
        return output_letter(value);
    }
    if (word == "detpos") {
        return detector_records(value, value_at(keywords, "detdir"));
    }
    if (word == "omega") {
        const double omega = number_at(value, word);
        Interval{0, 2 * std::numbers::pi * allowed::frequency.most}.require(word, omega);
        return omega / (2 * std::numbers::pi);
    }
    return word == "polprop" ? table_rows(value, {5, 5}, word) : value;
}

Json& place_at(Json& tree, std::string_view path) {
    const auto dot = path.find('.');
    auto& member = tree[path.substr(0, dot)];
    return dot == std::string_view::npos ? member : place_at(member, path.substr(dot + 1));
}

void replace_all(std::string& text, std::string_view old_part, std::string_view new_part) {
    for (auto at = text.find(old_part); at != std::string::npos; at = text.find(old_part, at + new_part.size())) {
        text.replace(at, old_part.size(), new_part);
    }
}

}  // namespace

Json keywords_to_settings(const Json& keywords) {
    // With these there, a message names the keyword that is missing and not its section.
    Json tree{{"Domain", Json::object()}, {"Optode", {{"Source", Json::object()}}}};
    for (const auto& entry : keywords.get_ref<const Json::object_t&>()) {
        const auto& word = entry.first;
        const auto found = std::ranges::find(declared_keywords(), word, &SettingFlag::name);
        if (found != declared_keywords().end()) {
            place_at(tree, found->path) = setting_value(word, keywords);
        } else if (std::ranges::find(other_keywords, word) == other_keywords.end()) {
            refuse_unknown_keyword(word);
        }
    }
    return tree;
}

Json settings_to_keywords(const Json& tree) {
    Json keywords{{"shapes", Json{{"Shapes", tree.at("Shapes")}}.dump()}};
    for (const auto& keyword : declared_keywords()) {
        if (const auto& value = value_at(tree, keyword.path); !value.is_null()) {
            keywords[keyword.name] = value;
        }
    }
    for (auto& medium : keywords["prop"]) {
        medium = {medium.at("mua"), medium.at("mus"), medium.at("g"), medium.at("n")};
    }
    for (auto& detector : keywords["detpos"]) {
        auto row = detector.at("Pos");
        row.push_back(detector.at("R"));
        detector = std::move(row);
    }
    return keywords;
}

std::string in_keywords(std::string message) {
    auto keywords = declared_keywords();
    // One path may begin with another.
    std::ranges::sort(keywords, std::greater{}, [](const SettingFlag& keyword) { return keyword.path.size(); });
    for (const auto& keyword : keywords) {
        replace_all(message, keyword.path, keyword.name);
    }
    constexpr auto phrases =
        std::to_array<std::array<std::string_view, 2>>({{"Domain.VolumeFile and Shapes", "vol and shapes"},
                                                        {"Domain.MediaFormat", "the format of vol"},
                                                        {"Optode.Source.Weight", "srcpos[3]"},
                                                        {"Domain.Dim", "vol"},
                                                        {"Domain has", "vol has"},
                                                        {"-P:", "shapes:"},
                                                        {"-P, line", "shapes, line"},
                                                        {"T0", "tstart"},
                                                        {"T1", "tend"},
                                                        {"SrcNum", "srcnum"},
                                                        {"MinEnergy", "minenergy"},
                                                        {"has no Dir", "has no detdir"},
                                                        {"(-E FILE)", "(seed and detphotons)"},
                                                        {"--jacobian", "jacobian=True"},
                                                        {" in -w", " in savedetflag"},
                                                        {"-q 1", "issaveseed=1"},
                                                        {"-U 0", "isnormalized=0"},
                                                        {"-d 0", "issavedet=0"},
                                                        {"--srcid", "srcid"},
                                                        {"set MediaFormat", "put an axis in front of x"}});
    for (const auto& phrase : phrases) {
        replace_all(message, phrase[0], phrase[1]);
    }
    return message;
}

}  // namespace mcxcl
