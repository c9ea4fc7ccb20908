// Shorthands for declaring settings.
#pragma once

#include <span>
#include <utility>

#include "setting.hpp"

namespace mcxcl::setting_forms {

inline constexpr Interval any_count{0, allowed::photons.most};

inline Setting level_setting(std::string_view key, std::string_view flags, std::string_view fallback,
                             std::string_view help, double highest = 1) {
    return {key, ValueType::level, help, flags, fallback, false, Interval{0, highest}};
}

inline Setting choice_setting(Setting setting, std::vector<Choice> choices) {
    setting.choices = std::move(choices);
    return setting;
}

inline Setting group(std::string_view key, ValueType type, std::string_view help, std::vector<Setting> members) {
    return {.key = key, .type = type, .help = help, .members = std::move(members)};
}

inline Setting needed(Setting setting) {
    setting.required = true;
    return setting;
}

inline Setting keyed(std::string_view keyword, Setting setting) {
    setting.keyword = keyword;
    return setting;
}

inline Setting or_array(Setting setting) {
    setting.may_be_array = true;
    return setting;
}

inline std::vector<Choice> numbered(std::span<const std::string_view> names) {
    std::vector<Choice> choices;
    for (const auto name : names) {
        choices.push_back({name, static_cast<int>(choices.size())});
    }
    return choices;
}

std::vector<Setting> session_members();

}  // namespace mcxcl::setting_forms
