#include "pacing.hpp"

#include <algorithm>
#include <cmath>

#include "sizes.hpp"
#include "tissue_survey.hpp"

namespace mcxcl {

void choose_rhythm(kernel::Job& job, const Scene& scene, const Layout& layout) {
    // An isotropic ray meets 1.5 faces per voxel edge.
    const double scatters_per_face = typical_scattering(scene) / 1.5;
    const auto turns = [](double wanted) {
        return static_cast<kernel::Word>(std::clamp(std::round(wanted), 1.0, 12.0));
    };
    job.scatters_per_pass = turns(1.5 * std::sqrt(scatters_per_face));
    job.crossings_per_pass = turns(1.5 / std::sqrt(scatters_per_face));
    if (layout.lanes == 1 && layout.tally.cells > 0) {
        const kernel::Word queued = kernel::QUEUED_DEPOSITS / layout.tally.cell_values;
        job.crossings_per_pass = std::clamp<kernel::Word>(queued, 1, job.crossings_per_pass);
    }
    // What a round of rare events costs, in turns of one photon. A GPU pays for it with all the lanes of a warp.
    const double round_cost = layout.lanes > 1 ? 12 : 5 * std::min<double>(static_cast<double>(layout.group_size), 32);
    job.patience =
        static_cast<kernel::Word>(std::ceil(round_cost / (job.scatters_per_pass + 0.5 * job.crossings_per_pass)));
}

void LaunchLength::observe(std::uint32_t passes, double seconds, std::uint64_t record_bytes, bool saturated) {
    // With a great many idle work-items, the overhead is both large and uncertain.
    const bool costly = overhead_ > 0.01;
    // The host sorts one launch's records during the next. Small batches leave it little to do after the last.
    const double for_records = seconds * 2 * mebibyte / static_cast<double>(record_bytes + 1);
    const double wanted = std::clamp(for_records, seconds_ / 32, seconds_) + (costly ? 3 * overhead_ : 0);
    const double fitting = passes * std::min(wanted / seconds, record_bytes > 0 ? 4.0 : 16.0);
    if (seconds > wanted || ((saturated || costly) && fitting > passes_)) {
        passes_ = std::clamp(fitting, 1.0, 1e9);
    }
}

}  // namespace mcxcl
