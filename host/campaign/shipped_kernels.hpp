// The kernels that this program was built with. They are never run: they only tell a user's edit from an upgrade.
#pragma once

#include <span>
#include <string_view>

namespace mcxcl {

struct ShippedKernel {
    std::string_view name;  ///< relative to cl/
    std::string_view text;  ///< empty if the file was already edited at the build
};

/// Defined by cmake/shipped_kernels.cmake.
std::span<const ShippedKernel> shipped_kernels();

}  // namespace mcxcl
