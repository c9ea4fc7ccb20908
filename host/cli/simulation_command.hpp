#pragma once

#include "command_line.hpp"
#include "console.hpp"
#include "job.hpp"

namespace mcxcl {

/// Reads the scene, then dumps, plans or simulates it as the flags say.
void run_simulation(const CommandLine& line, Console& console);

}  // namespace mcxcl
