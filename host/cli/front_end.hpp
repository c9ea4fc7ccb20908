#pragma once

namespace mcxcl {

/// Does what the command line asks, prints any failure, and returns the exit status.
int run_program(int argc, const char* const* argv) noexcept;

}  // namespace mcxcl
