// Scene in, result out.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "chunk_plan.hpp"
#include "context.hpp"
#include "result.hpp"
#include "scene.hpp"

namespace mcxcl {

struct PhotonRange {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
};

/// Choices that change how the work is done. Only on a GPU can `lanes` and `portable` change the result.
struct Tuning {
    double launch_seconds = 0.08;
    std::optional<std::uint32_t> lanes;  ///< photons per work-item: 1, 4, 8 or 16
    bool portable = false;               ///< core OpenCL C 1.2 only: no 64-bit atomics, no compiler's own instructions
};

/// Throws InputError for a number that Tuning::lanes cannot be.
std::uint32_t checked_lanes(std::uint64_t lanes);

struct SimulationPlan {
    ChunkPlan chunk;                    ///< its shape is x, y, z and gates
    std::uint64_t threads = 1;          ///< work-items launched
    std::uint64_t active_threads = 1;   ///< those that get work; a small budget or few photons leave some idle
    std::uint64_t filling_threads = 1;  ///< what it takes to fill the device
    std::uint64_t host_bytes = 0;       ///< at most, if photons reach every voxel in every gate
};

struct Statistics {
    double seconds = 0;  ///< of transport, with all draining and merging but without compiling
    std::uint64_t launches = 0;
    std::uint64_t chunk_loads = 0;
    std::uint64_t parked_photons = 0;
};

struct Outcome {
    Result result;
    Statistics statistics;
};

/// Each function may be empty, and each may throw to abandon the run.
struct Observer {
    /// Called after each launch with the number of photons launched so far.
    std::function<void(std::uint64_t)> progress;
    /// Gets the detected photons' rows in photon order, a bounded batch at a time; the result then holds none.
    std::function<void(const PhotonTable&)> detections;
    /// Asked between launches. While it says yes, no photon is launched; once those in flight have ended, the run
    /// returns the exact result of the first Result::photons of its range.
    std::function<bool()> stop;
};

/// The source types that a kernel folder has.
std::vector<std::string> source_types(const std::filesystem::path& kernel_directory);

/// Throws MemoryError if the job cannot fit. Compiles and allocates nothing.
SimulationPlan plan_simulation(const Context& context, const Scene& scene, const Tuning& tuning = {});

/// The largest N for which an N^3 volume of byte labels with one gate takes a single chunk.
std::uint32_t largest_unchunked_cube(const Device& device, const MemoryLimits& limits);

/// Runs valid scenes, and checks the energy ledger of each. Between runs it keeps the kernel and the device's buffers,
/// for as long as the scenes differ only in their numbers.
class Simulator {
public:
    /// The context must outlive the simulator.
    explicit Simulator(Context& context, Tuning tuning = {});
    Simulator(const Simulator&) = delete;
    Simulator& operator=(const Simulator&) = delete;
    ~Simulator();

    Outcome run(const Scene& scene, const Observer& observer = {});
    /// The same for any range of photon numbers, whatever the scene's own count and early stop.
    Outcome run_range(const Scene& scene, PhotonRange range, const Observer& observer = {});

    /// Promises that the next run has the volume and voxel size of the last, which then need not be sent again.
    void keep_volume();

private:
    struct State;
    std::unique_ptr<State> state_;
};

using RangeRunner = std::function<Result(PhotonRange, const Observer&)>;

/// The photons of `range` up to the one that makes the last of the wanted detections.
Result run_until_detected(const RangeRunner& run, const Scene& scene, PhotonRange range, std::uint64_t wanted,
                          const Observer& observer);

/// One run of a simulator of its own.
Outcome simulate(Context& context, const Scene& scene, const Tuning& tuning = {}, const Observer& observer = {});

}  // namespace mcxcl
