#pragma once

#include <string_view>

#include "json_dialect.hpp"

namespace mcxcl {

/// The JSON scene that a legacy .inp text stands for. Throws InputError with `name` and the line.
Json parse_legacy(std::string_view text, std::string_view name);

}  // namespace mcxcl
