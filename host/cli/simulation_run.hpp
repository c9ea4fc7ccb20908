// A prepared job, from its first photon to its files.
#pragma once

#include "campaign.hpp"
#include "console.hpp"
#include "job.hpp"
#include "readable_files.hpp"

namespace mcxcl {

struct PreparedRun {
    Crew& crew;
    Job& job;  ///< an interrupted run changes its stem
    const CampaignOptions& options;
    const SimulationPlan& plan;  ///< of the first device
    const ReadableFiles& readable;
};

/// Returns the exit status, which is 128 and the signal's number if one stopped the run early.
int simulate_and_write(const PreparedRun& run, Console& console);

}  // namespace mcxcl
