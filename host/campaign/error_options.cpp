#include "error_options.hpp"

#include "error.hpp"
#include "error_bars.hpp"

namespace mcxcl {

namespace {

/// The batches' spread is the error of a plain sum over independent photons, and of nothing else.
void check_errors_apply(const Scene& scene, const CampaignOptions& options) {
    if (options.voxel_errors || options.target_region) {
        const auto* const asked = options.voxel_errors ? "standard errors" : "a target region";
        if (scene.replay) {
            throw InputError(
                "{} cannot go with replay or --jacobian, whose volume is a ratio of sums; compare runs of several "
                "seeds",
                asked);
        }
        if (!scene.recording.adjoint.empty()) {
            throw InputError(
                "{} cannot go with adjoint Jacobians, which are products of sums; compare runs of several seeds",
                asked);
        }
    }
    if (options.target_region && scene.is_complex()) {
        throw InputError("a target region cannot go with the frequency domain, whose volume is complex");
    }
    if (options.target_error && scene.replay && scene.replay->stored) {
        throw InputError(
            "a target error cannot go with the replay of stored photons, whose number is fixed; use --jacobian");
    }
    if (options.target_error && !options.target_region && scene.source.detector_emitters > 0) {
        throw InputError("a target error for the detectors cannot go with an adjoint run, in which they are sources");
    }
}

}  // namespace

void check_error_options(const Scene& scene, const CampaignOptions& options) {
    check_errors_apply(scene, options);
    constexpr std::uint64_t fewest_photons = 64;
    const bool in_batches = options.voxel_errors || options.target_region;
    if (in_batches && !scene.recording.volume) {
        throw InputError("standard errors and target regions need the volume output, which this scene turns off");
    }
    if (in_batches && scene.photons < fewest_photons) {
        throw InputError("standard errors need at least {} photons, but there are {}", fewest_photons, scene.photons);
    }
    if ((in_batches || options.target_error) && scene.recording.stop_after_detections && scene.detects()) {
        throw InputError("standard errors and target errors cannot go with a stop after a number of detections");
    }
    if (options.target_region && !options.target_error) {
        throw InputError("a target region needs a target error");
    }
    if (options.target_region && !has_voxels(*options.target_region, scene.volume)) {
        throw InputError("the target region holds no voxel of tissue");
    }
    if (options.target_error && !options.target_region && targeted_detectors(scene).empty()) {
        throw InputError("a target error needs a detector or a target region, but there is neither");
    }
}

}  // namespace mcxcl
