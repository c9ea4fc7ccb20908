// The device's side of a simulation: its buffers, and one launch at a time.
// Once a run has ended the buffers are clean again, so that an engine can serve the next run of the same shape.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "arena.hpp"
#include "harvester.hpp"
#include "layout.hpp"
#include "window_voxels.hpp"

namespace mcxcl {

/// All that an engine is built from, besides its program. Runs with equal programs and sizes can share one.
struct EngineSizes {
    EngineSizes(const Scene& scene, const DeviceScene& tables, const Layout& layout);

    FieldShape field;
    std::vector<std::uint64_t> window, table_bytes;
    std::uint64_t threads, group_size, workers, lanes;
    std::uint64_t voxels, summary_labels, tally_words, hot_sums, energy_sums;
    std::uint64_t slot_bytes, inbox_photons, stored_photons, arena_bytes;

    bool operator==(const EngineSizes&) const = default;
};

class Engine {
public:
    Engine(Context& context, const Program& program, const EngineSizes& sizes);

    [[nodiscard]] bool is_made_of(const Program& program, const EngineSizes& sizes) const {
        return sizes == sizes_ && program.text() == program_text_;
    }

    void load_tables(const DeviceScene& tables);
    /// Puts the window's voxels on the device, unless they are there.
    void load_voxels(const Scene& scene, const kernel::Window& window);
    void forget_voxels() { loaded_origin_.reset(); }

    /// Starts a launch; wait() ends it.
    void launch(const kernel::Job& job);
    kernel::Status wait();
    [[nodiscard]] double empty_launch_seconds() const { return empty_launch_seconds_; }

    [[nodiscard]] Buffer& inbox() { return inbox_; }
    [[nodiscard]] Buffer& stored_photons() { return stored_photons_; }
    [[nodiscard]] Arena& arena() { return arena_; }
    [[nodiscard]] Harvester& harvester() { return harvester_; }
    /// Adds the work-items' accounts to the result and clears them. No photon may be in flight.
    void collect_ledger(const kernel::Job& job, Result& result);

private:
    void collect_energies(const kernel::Job& job, Result& result);

    EngineSizes sizes_;
    std::string program_text_;
    Kernel kernel_;
    WorkSize work_size_;
    WindowVoxels voxels_;
    std::optional<std::array<int, 3>> loaded_origin_;
    std::vector<Buffer> tables_;
    Buffer stored_photons_;
    TallyBuffers tally_;
    Buffer inbox_, status_, slots_, workers_, energies_;
    Arena arena_;
    Harvester harvester_;
    double empty_launch_seconds_ = 0;
};

}  // namespace mcxcl
