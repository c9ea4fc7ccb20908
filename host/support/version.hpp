#pragma once

#include <string_view>

namespace mcxcl {

/// The program's version, as major.minor.patch.
std::string_view version();

}  // namespace mcxcl
