// Takes ranges of photons through the device: window after window, launch after launch.
#pragma once

#include <cstdint>
#include <optional>

#include "collector.hpp"
#include "engine.hpp"
#include "fault_watch.hpp"
#include "pacing.hpp"
#include "parking.hpp"

namespace mcxcl {

class Scheduler {
public:
    /// Loads the tables, and the window around the source. All arguments must outlive the scheduler.
    Scheduler(const Device& device, Engine& engine, const Scene& scene, const DeviceScene& tables, const Layout& layout,
              const Tuning& tuning);

    /// After an exception, the scheduler and its engine are of no further use.
    Result run(PhotonRange range, const Observer& observer);

    [[nodiscard]] const Statistics& statistics() const { return statistics_; }

private:
    void run_segment(PhotonRange segment);
    void load_stored_photons(const StoredPhotons& stored, PhotonRange segment);
    void show_window(kernel::Place origin);
    void resume_waiting();
    void launch_new();
    void launch(std::uint32_t passes);
    void follow_photons(const kernel::Status& status);
    void tend_tallies(const kernel::Status& status);
    [[nodiscard]] bool stop_wanted() const;
    void collect();
    void deliver(PhotonTable rows);
    void harvest(bool last);
    [[nodiscard]] std::uint64_t parking_limit() const;

    Engine& engine_;
    const Scene& scene_;
    const DeviceScene& tables_;
    const Layout& layout_;
    Parking parking_;
    FaultWatch faults_;
    LaunchLength length_;
    kernel::Job job_;
    std::uint64_t most_parked_bytes_;
    bool prepares_field_;  ///< while the host has nothing else to do
    Statistics statistics_;
    Workers workers_;

    // Of the run and the segment under way.
    Observer observer_;
    Result result_;
    DetectionQueue detections_;
    std::optional<Collector> collector_;
    kernel::Word segment_photons_ = 0;
    kernel::Word handed_out_ = 0;
    kernel::Word ended_ = 0;             ///< no photon before this one is still to be heard of
    std::vector<kernel::Word> records_;  ///< of the last launch, to be collected while the next one runs
    std::uint64_t deposited_ = 0;        ///< since the last harvest
    std::uint64_t waves_ = 0;            ///< of new photons
    bool in_flight_ = false;
};

}  // namespace mcxcl
