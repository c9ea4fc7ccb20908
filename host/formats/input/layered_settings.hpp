#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "json_dialect.hpp"
#include "setting.hpp"

namespace mcxcl {

/// A scene file with what is laid over it. It remembers who gave each value, for messages.
class LayeredSettings {
public:
    /// Sections merge key by key; any other value replaces the earlier one whole. `origin` names a file or a flag.
    void lay(Json layer, const std::string& origin, Warnings& warnings);

    /// Who gave the value at this path, or inside which it lies; by default the first layer.
    [[nodiscard]] const std::string& origin_of(std::string path) const;
    [[nodiscard]] bool is_overlaid(const std::string& path) const { return origin_of(path) != origin_of(""); }

    Json tree = Json::object();

private:
    void merge(Json& below, Json&& above, const Setting& setting, const std::string& path, const std::string& origin);

    std::map<std::string, std::string> origins_;
};

/// The value at a path such as "Domain.VolumeFile", or null, in a tree whose values may be of any type.
const Json& value_at(const Json& tree, std::string_view path);

/// Whether a value is more than null or an empty text, list or object, which writers use for "none".
bool is_given(const Json& value);

}  // namespace mcxcl
