// Between pmcxcl's keywords and the settings that declare them.
#pragma once

#include <string>

#include "json_dialect.hpp"

namespace mcxcl {

/// The tree of a scene file that says the same. Throws InputError for an unknown keyword, naming the nearest.
Json keywords_to_settings(const Json& keywords);

/// The other way, for a tidy scene that is made of shapes.
Json settings_to_keywords(const Json& tree);

/// A message with keywords in place of the settings' paths and of flags.
std::string in_keywords(std::string message);

}  // namespace mcxcl
