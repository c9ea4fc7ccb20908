// Bringing a tree into the one form that its declaration gives it, so that readers can take values without asking.
#pragma once

#include <string>

#include "json_dialect.hpp"
#include "setting.hpp"

namespace mcxcl {

/// Spells every key as it is declared. Throws InvalidValue for a near miss; drops any other key, with a warning.
void normalise_keys(Json& value, const Setting& setting, const std::string& path, Warnings& warnings);

/// Checks types and ranges and adds defaults, in a tree whose keys are normalised. Afterwards a level, an integer and
/// letters are integers, a choice is its name, records are a list, and rows are a list of lists.
void normalise_values(Json& value, const Setting& setting, const std::string& path);

/// Whether this is a JData array, which has a declaration of its own.
bool is_jdata_array(const Json& value);

/// A number, or a text that spells one. Throws InvalidValue for anything else.
double number_at(const Json& value, const std::string& path);

/// "Domain.Media" and 2 give "Domain.Media[2]".
std::string entry_path(const std::string& list, std::size_t index);

}  // namespace mcxcl
