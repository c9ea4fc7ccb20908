// The folders that come with the program.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace mcxcl {

/// The folder "cl" or "data" of the checkout that holds the executable, else of share/mcx-cl beside or above it.
std::optional<std::filesystem::path> bundled_folder(std::string_view name);

/// The folder of the executable.
std::filesystem::path program_folder();

/// For a library inside another program: look from this folder, not the executable's. Call it before any other thread.
void look_for_bundle_from(std::filesystem::path folder);

}  // namespace mcxcl
