#include "layered_settings.hpp"

#include "input_text.hpp"
#include "setting_values.hpp"

namespace mcxcl {

namespace {

/// Two keys that say the same thing: a later layer with one of them takes the other away.
void drop_displaced(Json& tree, const Json& layer) {
    const auto drop_from_domain = [&](const char* key) {
        if (value_at(tree, "Domain").is_object()) {
            tree["Domain"].erase(key);
        }
    };
    if (is_given(value_at(layer, "Shapes"))) {
        drop_from_domain("VolumeFile");
    }
    if (is_given(value_at(layer, "Domain.VolumeFile"))) {
        tree.erase("Shapes");
    }
    if (is_given(value_at(layer, "Domain.LengthUnit"))) {
        drop_from_domain("Step");
    }
}

}  // namespace

void LayeredSettings::lay(Json layer, const std::string& origin, Warnings& warnings) {
    if (!layer.is_object()) {
        throw InputError("{}: the root is {}, but must be an object in braces", origin, quoted_value(layer));
    }
    Warnings unknown;
    at_place(origin, [&] { normalise_keys(layer, scene_settings(), "", unknown); });
    for (const auto& warning : unknown) {
        warnings.push_back(fmt::format("{}: {}", origin, warning));
    }
    origins_.try_emplace("", origin);
    drop_displaced(tree, layer);
    merge(tree, std::move(layer), scene_settings(), "", origin);
}

void LayeredSettings::merge(Json& below, Json&& above, const Setting& setting, const std::string& path,
                            const std::string& origin) {
    if (setting.type != ValueType::section || !above.is_object()) {
        below = std::move(above);
        origins_[path] = origin;
        return;
    }
    if (!below.is_object()) {
        below = Json::object();
    }
    for (const auto& member : setting.members) {
        if (above.contains(member.key)) {
            merge(below[member.key], std::move(above[member.key]), member, member_path(path, member.key), origin);
        }
    }
}

const std::string& LayeredSettings::origin_of(std::string path) const {
    while (!path.empty() && !origins_.contains(path)) {
        const auto cut = path.find_last_of(".[");
        path.resize(cut == std::string::npos ? 0 : cut);
    }
    return origins_.at(path);
}

const Json& value_at(const Json& tree, std::string_view path) {
    static const Json none;
    const auto dot = path.find('.');
    const auto found = tree.find(path.substr(0, dot));
    if (found == tree.end()) {
        return none;
    }
    return dot == std::string_view::npos ? *found : value_at(*found, path.substr(dot + 1));
}

bool is_given(const Json& value) {
    return value.is_string() ? !value.get_ref<const std::string&>().empty() : !value.empty();
}

}  // namespace mcxcl
