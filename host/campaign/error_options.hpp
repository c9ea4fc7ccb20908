// Which scenes can have standard errors, or run to a target error.
#pragma once

#include "campaign.hpp"

namespace mcxcl {

/// Throws InputError.
void check_error_options(const Scene& scene, const CampaignOptions& options);

}  // namespace mcxcl
