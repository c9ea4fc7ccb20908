// What a run prints. Scripts written for MCX parse the closing lines, so their wording is fixed.
#pragma once

#include "console.hpp"
#include "job.hpp"
#include "simulation.hpp"

namespace mcxcl {

void report_start(Console& console, const Job& job, const Device& device);
void report_outcome(Console& console, const Job& job, const Outcome& outcome);

}  // namespace mcxcl
