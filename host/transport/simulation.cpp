#include "simulation.hpp"

#include <algorithm>
#include <cmath>

#include "scheduler.hpp"

namespace mcxcl {

namespace {

/// Far above what rounding in 32-bit floats leaves, and far below any real loss.
constexpr double ledger_tolerance = 1e-4;

/// Photons 0 to k, where k is the last of the wanted detections. A range that goes past k is dropped and run again
/// up to k, so each range aims at half of the detections still missing.
Result run_until_detected(Scheduler& scheduler, const Scene& scene, std::uint64_t wanted, std::uint64_t& done) {
    Result total;
    while (done < scene.photons && total.detections.rows() < wanted) {
        const std::uint64_t missing = wanted - total.detections.rows();
        const double photons_each = static_cast<double>(done + 1) / static_cast<double>(total.detections.rows() + 1);
        const double aim = std::max(photons_each * static_cast<double>(std::max(missing / 2, wanted / 32)), 1024.0);
        const auto count = static_cast<std::uint64_t>(std::min(aim, static_cast<double>(scene.photons - done)));
        Result part = scheduler.run({done, count});
        if (part.detections.rows() >= missing) {
            const std::uint64_t end = part.detections.photons[missing - 1] + 1;
            part = {};
            part = scheduler.run({done, end - done});
        }
        total.add(std::move(part));
        total.trajectories.truncate(scene.recording.trajectory_points);
        done = total.photons;
    }
    return total;
}

void check_ledger(const Result& result) {
    if (!(std::abs(result.imbalance()) <= ledger_tolerance)) {
        throw DeviceError(
            "the energy ledger is off by {:.3g} of the light, so the result is wrong; if the kernels are unedited, "
            "the device or its driver is at fault: try another with -G",
            result.imbalance());
    }
}

template <typename Run>
Outcome with_scheduler(Context& context, const Scene& scene, const Tuning& tuning, std::uint64_t photons,
                       const Progress& progress, Run run) {
    Outcome outcome;
    context.retry_smaller([&] {
        Scheduler scheduler(context, scene, tuning, photons, progress);
        outcome.result = run(scheduler);
        outcome.statistics = scheduler.statistics();
    });
    check_ledger(outcome.result);
    return outcome;
}

}  // namespace

Outcome simulate_range(Context& context, const Scene& scene, PhotonRange range, const Tuning& tuning,
                       const Progress& progress) {
    return with_scheduler(context, scene, tuning, range.count, progress,
                          [range](Scheduler& scheduler) { return scheduler.run(range); });
}

Outcome simulate(Context& context, const Scene& scene, const Tuning& tuning, const Progress& progress) {
    const auto wanted = scene.recording.stop_after_detections;
    if (!wanted || !scene.detects()) {
        return simulate_range(context, scene, {0, scene.photons}, tuning, progress);
    }
    std::uint64_t done = 0;
    const Progress overall = [&](std::uint64_t in_range) { progress(done + in_range); };
    return with_scheduler(context, scene, tuning, scene.photons, progress ? overall : progress,
                          [&](Scheduler& scheduler) {
                              done = 0;
                              return run_until_detected(scheduler, scene, *wanted, done);
                          });
}

}  // namespace mcxcl
