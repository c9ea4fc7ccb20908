// The folders that come with the program.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace mcxcl {

/// The folder "cl" or "data" of the checkout that holds the executable, else of share/mcx-cl beside or above it.
std::optional<std::filesystem::path> bundled_folder(std::string_view name);

}  // namespace mcxcl
