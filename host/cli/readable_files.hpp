// The files that --summary, --plot and --report ask for, and the table of g1.
#pragma once

#include <filesystem>
#include <optional>

#include "campaign.hpp"
#include "command_line.hpp"
#include "console.hpp"
#include "job.hpp"
#include "simulation.hpp"

namespace mcxcl {

struct FinishedRun {
    const Job& job;
    const Crew& crew;
    const SimulationPlan& plan;
    const CampaignOutcome& ending;
    std::string_view stem_ending;  ///< added to the stem of each file's name
};

class ReadableFiles {
public:
    /// Throws InputError for a name with the wrong ending. The command line must outlive this object.
    explicit ReadableFiles(const CommandLine& line);

    /// Finds, before the run, what would stop `write` after it, and leaves nothing behind.
    void check(const Job& job) const;
    void write(const FinishedRun& run, Console& console) const;

private:
    const CommandLine& line_;
    std::optional<std::filesystem::path> summary_, plot_, report_;
};

}  // namespace mcxcl
