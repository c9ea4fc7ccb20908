// What a run's state says about its own precision.
#pragma once

#include <cstdint>
#include <optional>

#include "checkpoint.hpp"

namespace mcxcl {

/// The detectors that can count light: one of negative radius only hides others, and a replay may leave some out.
std::vector<int> targeted_detectors(const Scene& scene);

/// Of the region's total, or else the largest of the detectors' intensities. Infinite if too few photons have counted.
double relative_error(const Scene& scene, const RunState& state, bool of_region);

/// When to compare the error with its target next. It follows from the exact sums alone, so that every way of running
/// a scene stops at the same photon.
std::uint64_t next_error_check(std::uint64_t photons, double error, double target);

/// A result with the ledger of the total, which therefore is normalised as the total is.
std::optional<Result> voxel_errors(const Scene& scene, const RunState& state);

}  // namespace mcxcl
