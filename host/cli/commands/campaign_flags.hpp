// The flags of checkpoints and error bars, which Python has as keywords.
#pragma once

#include <string>
#include <string_view>

#include "campaign.hpp"

namespace mcxcl {

/// Applies the flag with this long name, if it is one of them. A message calls it `shown`.
void read_campaign_flag(CampaignOptions& options, std::string_view flag, std::string_view shown,
                        const std::string& text);

/// Settles what the options leave to the scene: a seed from the clock yields to that of the run resumed, and a run with
/// a target error has no limit on its photons unless the user set one.
void adapt_to_campaign(Scene& scene, const CampaignOptions& options, bool seed_is_from_clock, bool has_photon_limit);

}  // namespace mcxcl
