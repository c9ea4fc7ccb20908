#pragma once

#include "command_line.hpp"
#include "console.hpp"
#include "job.hpp"
#include "ranks.hpp"

namespace mcxcl {

/// Reads the scene, then dumps, plans or simulates it as the flags say.
/// Returns the exit status. `ranks` is null unless this is rank 0 of several.
int run_simulation(const CommandLine& line, Console& console, Ranks* ranks);

/// For any other rank. It prints and writes nothing.
RankJob prepare_rank(const CommandLine& line, RankPlace place);

}  // namespace mcxcl
