// The subcommands: mcx-cl devices, kernels, fill, squares, heap and selftest.
#pragma once

#include <optional>
#include <string>

namespace mcxcl {

/// Runs the subcommand that argv[1] names and returns its exit status, or nothing if it names none. Throws Error.
std::optional<int> run_command(int argc, const char* const* argv);

/// An indented line for each subcommand, for the help text.
std::string command_summaries();

/// Prints every device with its limits. Each has a line with "Global memory", which MCX's scripts look for.
void print_devices();

/// A list with the limits of each device, by OpenCL's own names.
std::string devices_as_json();

}  // namespace mcxcl
