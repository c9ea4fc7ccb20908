// Each setting is declared once. Its flag, JSON key, Python key, help, checks, dump entry and schema all follow from
// that.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene_limits.hpp"

namespace mcxcl {

enum class ValueType : std::uint8_t {
    section,   ///< an object, which overlays merge key by key
    record,    ///< an object, which they replace
    records,   ///< a list of records, or a single one
    media,     ///< a list of records, each of which may also be a list of its members in order
    commands,  ///< a list of records that each hold one of the members
    level,     ///< true, false or a small whole number
    integer,   ///< any number, cut toward zero
    real,
    text,
    choice,    ///< a name or code of `choices`
    letters,   ///< a bit mask: a number, or the letters of `choices`
    numbers,   ///< a list of numbers; a flag separates them by commas
    rows,      ///< a list of numbers, or a list of those
    anything,  ///< checked by whoever reads it, if anyone does
};

struct Choice {
    std::string_view name;
    int code = 0;
};

struct Setting {
    std::string_view key;
    ValueType type = ValueType::anything;
    std::string_view help;
    std::string_view flags;     ///< "n,photon" for -n and --photon
    std::string_view fallback;  ///< the default, as a flag would spell it
    bool required = false;
    std::optional<Interval> range;  ///< of every number in the value
    Interval length{0, 1e9};        ///< of a list of numbers
    std::vector<Choice> choices;
    std::vector<Setting> members;
    bool may_be_array = false;        ///< a JData array may stand in its place
    bool may_be_photon_file = false;  ///< so may the name of one
    std::string_view keyword;         ///< its key in Python, as pmcxcl spells it
};

/// The root of a scene file. Members are in the order of a dump.
const Setting& scene_settings();
/// The keys of a JData array.
const Setting& array_settings();
/// The list of shape commands.
Setting shape_settings();

struct SettingFlag {
    std::string path;  ///< "Session.Photons"
    std::string name;  ///< "photon"
    const Setting* setting;
};

/// Every setting that has a flag.
std::vector<SettingFlag> setting_flags();

/// Every setting that has a keyword, which is then the `name`.
std::vector<SettingFlag> setting_keywords();

/// "Session" and "ID" give "Session.ID".
std::string member_path(std::string_view parent, std::string_view key);

}  // namespace mcxcl
