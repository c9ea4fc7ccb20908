#include <algorithm>
#include <nlohmann/json.hpp>

#include "input_text.hpp"
#include "setting_values.hpp"

namespace mcxcl {

namespace {

const Setting* member_named(const Setting& setting, const std::string& key) {
    const auto found = std::ranges::find(setting.members, lower_case(key),
                                         [](const Setting& member) { return lower_case(member.key); });
    return found == setting.members.end() ? nullptr : &*found;
}

/// The path of the section that does have this key, or nothing.
std::string home_of(const std::string& key, const Setting& section, const std::string& path) {
    for (const auto& member : section.members) {
        if (member.type == ValueType::section) {
            const auto inner = member_path(path, member.key);
            if (auto home = member_named(member, key) != nullptr ? inner : home_of(key, member, inner); !home.empty()) {
                return home;
            }
        }
    }
    return {};
}

void report_unknown(const std::string& key, const Setting& setting, const std::string& path, Warnings& warnings) {
    std::vector<std::string_view> names;
    for (const auto& member : setting.members) {
        names.push_back(member.key);
    }
    const auto place = path.empty() ? "the root" : path;
    if (const auto meant = near_miss(key, names)) {
        throw InvalidValue(place, "has the unknown key {}; did you mean \"{}\"?", quoted_value(key), *meant);
    }
    const auto home = setting.type == ValueType::section ? home_of(key, scene_settings(), "") : "";
    warnings.push_back(fmt::format("{} has the unknown key {}, which is ignored{}", place, quoted_value(key),
                                   home.empty() ? "" : "; it belongs in " + home));
}

void normalise_member_keys(Json& object, const Setting& setting, const std::string& path, Warnings& warnings) {
    auto normal = Json::object();
    std::vector<std::string> dotted;
    for (auto& [key, value] : object.get_ref<Json::object_t&>()) {
        if (const auto* member = member_named(setting, key)) {
            normalise_keys(value, *member, member_path(path, member->key), warnings);
            normal[member->key] = std::move(value);
        } else if (const auto* parent = member_named(setting, key.substr(0, key.find('.')));
                   parent != nullptr && parent->type == ValueType::section) {
            dotted.push_back(key);
        } else {
            report_unknown(key, setting, path, warnings);
        }
    }
    // A key such as "Session.Photons" gives what the section itself leaves out.
    auto fallbacks = Json::object();
    for (const auto& key : dotted) {
        const auto dot = key.find('.');
        const auto& parent = *member_named(setting, key.substr(0, dot));
        Json inner{{key.substr(dot + 1), std::move(object[key])}};
        normalise_member_keys(inner, parent, member_path(path, parent.key), warnings);
        fallbacks.merge_patch({{parent.key, std::move(inner)}});
    }
    if (!dotted.empty()) {
        fallbacks.merge_patch(normal);
    }
    object = std::move(dotted.empty() ? normal : fallbacks);
}

}  // namespace

bool is_jdata_array(const Json& value) {
    return value.is_object() && std::ranges::any_of(value.get_ref<const Json::object_t&>(), [](const auto& member) {
               return lower_case(member.first).starts_with("_array");
           });
}

std::string entry_path(const std::string& list, std::size_t index) {
    return fmt::format("{}[{}]", list, index);
}

void normalise_keys(Json& value, const Setting& setting, const std::string& path, Warnings& warnings) {
    if (setting.members.empty()) {
        return;
    }
    if (setting.may_be_array && is_jdata_array(value)) {
        normalise_member_keys(value, array_settings(), path, warnings);
        return;
    }
    const auto normalise_entry = [&](Json& entry, const std::string& place) {
        if (!entry.is_object() || entry.empty()) {
            return;
        }
        const auto first_key = entry.begin().key();
        normalise_member_keys(entry, setting, place, warnings);
        if (setting.type == ValueType::commands && entry.empty()) {
            throw InvalidValue(place, "is the unknown shape command {}; see docs/scenes.md", quoted_value(first_key));
        }
    };
    normalise_entry(value, path);
    for (std::size_t index = 0; value.is_array() && index < value.size(); ++index) {
        normalise_entry(value[index], entry_path(path, index));
    }
}

}  // namespace mcxcl
