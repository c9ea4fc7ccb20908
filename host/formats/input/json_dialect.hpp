// JSON as MCX reads it.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "invalid_value.hpp"

namespace mcxcl {

using Json = nlohmann::json;

/// Standard JSON, except that strings may hold raw line ends and tabs, the first of a repeated key counts, and text
/// after the root value is ignored. Throws InputError with `name`, the line and the column.
Json parse_json(std::string_view text, std::string_view name, Warnings& warnings);

/// A value as a message shows it: on one line, and cut if long.
std::string quoted_value(const Json& value);

}  // namespace mcxcl
