// A whole run, as a series of stages. A stage is a range that ends where a batch does, where the error is checked,
// or when a checkpoint is due. A run that asks for none of these is one stage.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "crew.hpp"
#include "region.hpp"

namespace mcxcl {

struct CampaignOptions {
    /// The most photons of a run with a target, unless the user sets a limit.
    static constexpr std::uint64_t open_ended_photons = 1'000'000'000'000;

    std::optional<std::filesystem::path> checkpoint;  ///< must not exist, unless it is `resume`
    std::optional<std::filesystem::path> resume;      ///< also the checkpoint, unless that is given
    /// Unset: five minutes, or longer if that keeps the saves under 1 % of the time.
    std::optional<double> checkpoint_seconds;
    bool voxel_errors = false;
    /// A relative standard error. The scene's photon count is then the most to run.
    std::optional<double> target_error;
    std::optional<Region> target_region;  ///< unset: every detector

    [[nodiscard]] std::optional<std::filesystem::path> saved_to() const { return checkpoint ? checkpoint : resume; }
};

struct CampaignObserver {
    Observer run;
    Notify note;
    Notify warn;
};

struct CampaignOutcome {
    Outcome outcome;
    /// If asked for, and there are enough batches: a result whose field holds the standard errors of the other's.
    std::optional<Result> errors;
    std::uint64_t resumed_photons = 0;
    bool interrupted = false;
    /// With a target: the largest relative error, which is infinite while there is too little light to tell.
    std::optional<double> reached_error;

    /// Of this run's own photons, without those that it resumed.
    [[nodiscard]] double photons_per_millisecond() const;
};

/// Throws InputError for options that do not go with each other or with the scene.
void check_campaign(const Scene& scene, const CampaignOptions& options);

/// A warning, if the run ended short of its target error.
std::optional<std::string> missed_target(const CampaignOptions& options, const CampaignOutcome& ending);

/// `same_volume` promises that the crew's last scene had this volume and voxel size.
CampaignOutcome run_campaign(Crew& crew, const Scene& scene, const CampaignOptions& options,
                             const CampaignObserver& observer, bool same_volume = false);

}  // namespace mcxcl
