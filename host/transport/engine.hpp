// The device's side of a simulation: its buffers, and one launch at a time.
#pragma once

#include <span>

#include "arena.hpp"
#include "harvester.hpp"
#include "layout.hpp"
#include "window_voxels.hpp"

namespace mcxcl {

class Engine {
public:
    Engine(Context& context, const Scene& scene, const DeviceScene& tables, const Layout& layout, const Tuning& tuning);

    /// Puts the voxels of job.window on the device.
    void load_voxels(const kernel::Job& job);
    void fill_inbox(std::span<const kernel::Word> slots);

    /// Starts a launch; wait() ends it.
    void launch(const kernel::Job& job);
    kernel::Status wait();

    [[nodiscard]] Arena& arena() { return arena_; }
    void harvest(const kernel::Job& job, Field& field);
    /// Adds the work-items' accounts to the result and clears them. No photon may be in flight.
    void collect_ledger(Result& result);

private:
    const Scene& scene_;
    const Layout& layout_;
    ProgramSource source_;
    Kernel kernel_;
    WindowVoxels voxels_;
    Buffer media_, phase_table_, emitters_, patterns_, launch_angles_, detectors_;
    Buffer tally_, inbox_, status_, slots_, workers_, pattern_sums_;
    Arena arena_;
    Harvester harvester_;
};

}  // namespace mcxcl
