#include "setting_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "input_text.hpp"
#include "photon_reader.hpp"

namespace mcxcl {

namespace {

[[noreturn]] void refuse_value(const Json& value, const std::string& path, std::string_view wanted) {
    throw InvalidValue(path.empty() ? "the root" : path, "is {}, but must be {}", quoted_value(value), wanted);
}

std::optional<double> as_number(const Json& value) {
    if (value.is_number()) {
        return value.get<double>();
    }
    return value.is_string() ? parse_number(value.get_ref<const std::string&>()) : std::nullopt;
}

double checked_number(const Json& value, const Setting& setting, const std::string& path) {
    const double number = number_at(value, path);
    if (setting.range && !setting.range->contains(number)) {
        refuse_value(value.is_string() ? Json(number) : value, path, setting.range->text());
    }
    return number;
}

/// Settings of this kind all have a range that fits.
std::int64_t checked_integer(const Json& value, const Setting& setting, const std::string& path) {
    return static_cast<std::int64_t>(checked_number(value, setting, path));
}

std::int64_t checked_level(const Json& value, const Setting& setting, const std::string& path) {
    const auto word = value.is_string() ? plain_name(value.get<std::string>()) : quoted_value(value);
    if (word == "true" || word == "false") {
        return word == "true" ? 1 : 0;
    }
    if (const auto number = as_number(value); !number || *number != std::floor(*number)) {
        refuse_value(value, path, "true, false or a whole number");
    }
    return checked_integer(value, setting, path);
}

std::string_view checked_choice(const Json& value, const Setting& setting, const std::string& path) {
    std::vector<std::string_view> names;
    for (const auto& choice : setting.choices) {
        if (as_number(value) == choice.code ||
            (value.is_string() && plain_name(value.get<std::string>()) == choice.name)) {
            return choice.name;
        }
        names.push_back(choice.name);
    }
    refuse_value(value, path, fmt::format("one of {}", fmt::join(names, ", ")));
}

std::int64_t checked_letters(const Json& value, const Setting& setting, const std::string& path) {
    if (!value.is_string() || as_number(value)) {
        return checked_integer(value, setting, path);
    }
    const auto word = plain_name(value.get<std::string>());
    std::int64_t mask = 0;
    for (const auto& letter : setting.choices) {
        mask |= word.find(letter.name) == std::string::npos ? 0 : letter.code;
    }
    return mask;
}

/// Writers such as MATLAB's give a list of one as its only entry, and an empty one as null.
void make_list(Json& value) {
    if (!value.is_array()) {
        value = value.is_null() ? Json::array() : Json::array({std::move(value)});
    }
}

Json split_words(std::string text) {
    std::ranges::replace_if(
        text, [](char letter) { return std::string_view(",;[]").find(letter) != std::string_view::npos; }, ' ');
    std::istringstream stream(text);
    auto words = Json::array();
    for (std::string word; stream >> word;) {
        words.push_back(word);
    }
    return words;
}

void normalise_numbers(Json& value, const Setting& setting, const std::string& path) {
    if (value.is_string() && !setting.flags.empty()) {
        value = split_words(value.get<std::string>());
    }
    make_list(value);
    if (!setting.length.contains(static_cast<double>(value.size()))) {
        const auto& length = setting.length;
        refuse_value(value, path,
                     fmt::format("a list of {} numbers", length.least == length.most
                                                             ? fmt::format("{}", length.least)
                                                             : fmt::format("{} to {}", length.least, length.most)));
    }
    for (std::size_t index = 0; index < value.size(); ++index) {
        const double number = checked_number(value[index], setting, entry_path(path, index));
        if (!value[index].is_number()) {
            value[index] = number;
        }
    }
}

void normalise_rows(Json& value, const Setting& setting, const std::string& path) {
    if (value.is_array() && !value.empty() && value.front().is_array()) {
        for (std::size_t row = 0; row < value.size(); ++row) {
            normalise_numbers(value[row], setting, entry_path(path, row));
        }
        return;
    }
    normalise_numbers(value, setting, path);
    value = Json::array({std::move(value)});
}

void normalise_members(Json& value, const Setting& setting, const std::string& path) {
    if (!value.is_object()) {
        refuse_value(value, path, "an object in braces");
    }
    for (const auto& member : setting.members) {
        if (!value.contains(member.key)) {
            if (member.required) {
                throw InvalidValue(member_path(path, member.key), "is missing ({})", member.help);
            }
            if (member.fallback.empty() && member.type != ValueType::section) {
                continue;
            }
            value[member.key] = member.fallback.empty() ? Json::object() : Json(member.fallback);
        }
        normalise_values(value[member.key], member, member_path(path, member.key));
    }
}

void name_members(Json& row, const Setting& setting, const std::string& path) {
    if (!row.is_array() || row.size() != setting.members.size()) {
        std::vector<std::string_view> keys(setting.members.size());
        std::ranges::transform(setting.members, keys.begin(), &Setting::key);
        refuse_value(row, path, fmt::format("[{}] or an object with those keys", fmt::join(keys, ", ")));
    }
    auto named = Json::object();
    for (std::size_t index = 0; index < row.size(); ++index) {
        named[setting.members[index].key] = std::move(row[index]);
    }
    row = std::move(named);
}

void normalise_records(Json& value, const Setting& setting, const std::string& path) {
    make_list(value);
    for (std::size_t index = 0; index < value.size(); ++index) {
        auto& entry = value[index];
        const auto place = entry_path(path, index);
        if (setting.type == ValueType::media && !entry.is_object()) {
            name_members(entry, setting, place);
        }
        normalise_members(entry, setting, place);
        if (setting.type == ValueType::commands && entry.size() > 1) {
            refuse_value(entry, place, "a single command; give each an object of its own");
        }
    }
}

}  // namespace

double number_at(const Json& value, const std::string& path) {
    const auto number = as_number(value);
    if (!number) {
        refuse_value(value, path, "a number");
    }
    return *number;
}

void normalise_values(Json& value, const Setting& setting, const std::string& path) {
    if (setting.may_be_array && is_jdata_array(value)) {
        normalise_members(value, array_settings(), path);
        return;
    }
    if (setting.may_be_photon_file && value.is_string() && !as_number(value)) {
        if (!names_photon_file(value.get<std::string>())) {
            refuse_value(value, path, "a number, or the name of a .mch, .jdat, .jdt or .jdb file");
        }
        return;
    }
    switch (setting.type) {
        case ValueType::section:
        case ValueType::record:
            normalise_members(value, setting, path);
            break;
        case ValueType::records:
        case ValueType::media:
        case ValueType::commands:
            normalise_records(value, setting, path);
            break;
        case ValueType::level:
            value = checked_level(value, setting, path);
            break;
        case ValueType::integer:
            value = checked_integer(value, setting, path);
            break;
        case ValueType::real:
            value = checked_number(value, setting, path);
            break;
        case ValueType::text:
            if (!value.is_string() || value.get_ref<const std::string&>().find('\0') != std::string::npos) {
                refuse_value(value, path, "a text in quotes");
            }
            break;
        case ValueType::choice:
            value = checked_choice(value, setting, path);
            break;
        case ValueType::letters:
            value = checked_letters(value, setting, path);
            break;
        case ValueType::numbers:
            normalise_numbers(value, setting, path);
            break;
        case ValueType::rows:
            normalise_rows(value, setting, path);
            break;
        case ValueType::anything:
            break;
    }
}

}  // namespace mcxcl
