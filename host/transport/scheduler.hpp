// Takes ranges of photons through the device: window after window, launch after launch.
#pragma once

#include <cstdint>
#include <span>

#include "engine.hpp"
#include "pacing.hpp"
#include "parking.hpp"

namespace mcxcl {

class Scheduler {
public:
    /// Plans for ranges of about `photons`, compiles, and loads the window around the source.
    Scheduler(Context& context, const Scene& scene, const Tuning& tuning, std::uint64_t photons, Progress progress);

    /// After an exception the scheduler is of no further use.
    Result run(PhotonRange range);

    [[nodiscard]] const Statistics& statistics() const { return statistics_; }

private:
    void run_segment(PhotonRange segment);
    void show_window(kernel::Place origin);
    void resume_waiting();
    void launch_new();
    void launch(std::uint32_t rounds);
    void sort_records(std::span<const kernel::Word> records);
    void prune_trajectories();

    const Scene& scene_;
    Progress progress_;
    DeviceScene tables_;
    Layout layout_;
    Engine engine_;
    Parking parking_;
    LaunchLength length_;
    kernel::Job job_;
    kernel::Word claim_size_;
    std::uint64_t parking_limit_;

    Result result_;
    Statistics statistics_;
    kernel::Word segment_photons_ = 0;
    kernel::Word handed_out_ = 0;  ///< of the segment's photons
    bool in_flight_ = false;
};

}  // namespace mcxcl
