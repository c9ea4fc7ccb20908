// A run's outcome as pmcxcl's dict, with additions.
#pragma once

#include "arrays.hpp"
#include "campaign.hpp"
#include "conversions.hpp"
#include "job.hpp"

namespace mcxcl {

/// The arrays take over the memory of the fields and of the result's tables.
nb::dict result_dict(const Job& job, CampaignOutcome ending, const FieldArrays& fields, const FieldArrays& errors);

/// The labels, with the detectors' marks in bit 31.
nb::object marked_labels(const Scene& scene);

}  // namespace mcxcl
