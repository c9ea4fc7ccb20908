// What a run prints. Scripts written for MCX parse the closing lines, so their wording is fixed.
#pragma once

#include "campaign.hpp"
#include "console.hpp"
#include "job.hpp"

namespace mcxcl {

void report_start(Console& console, const Job& job, const Crew& crew);
void report_outcome(Console& console, const Job& job, const CampaignOutcome& ending, std::size_t devices);

}  // namespace mcxcl
