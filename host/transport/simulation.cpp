#include "simulation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernel_source.hpp"
#include "scheduler.hpp"

namespace mcxcl {

namespace {

/// Far above what rounding in 32-bit floats leaves, and far below any real loss.
constexpr double ledger_tolerance = 1e-4;

constexpr std::uint64_t most_rows_held = 1U << 18;

void check_ledger(const Result& result) {
    if (!(std::abs(result.imbalance()) <= ledger_tolerance)) {
        throw DeviceError(
            "the energy ledger is off by {:.3g} of the light, so the result is wrong; if the kernels are unedited, "
            "the device or its driver is at fault: try another with -G",
            result.imbalance());
    }
}

/// A run that starts again, on a smaller plan, repeats the rows that it has already handed over.
Observer without_repeats(Observer observer) {
    if (observer.detections) {
        observer.detections = [send = observer.detections,
                               next = std::make_shared<std::uint64_t>(0)](const PhotonTable& rows) {
            const std::size_t seen = std::ranges::lower_bound(rows.photons, *next) - rows.photons.begin();
            if (seen == rows.rows()) {
                return;
            }
            *next = rows.photons.back() + 1;
            PhotonTable fresh{.columns = rows.columns};
            for (auto row = seen; seen > 0 && row < rows.rows(); ++row) {
                fresh.append(rows.photons[row], rows.row(row));
            }
            send(seen > 0 ? fresh : rows);
        };
    }
    return observer;
}

}  // namespace

// A range that goes past the last photon wanted is dropped and run again up to it, so each range aims at half of the
// detections still missing.
Result run_until_detected(const RangeRunner& run, const Scene& scene, PhotonRange range, std::uint64_t wanted,
                          const Observer& observer) {
    Result total;
    Observer inner{.stop = observer.stop};
    if (observer.progress) {
        inner.progress = [&](std::uint64_t in_range) { observer.progress(total.photons + in_range); };
    }
    std::uint64_t found = 0;
    do {
        const std::uint64_t done = total.photons;
        const std::uint64_t missing = wanted - found;
        const double photons_each = static_cast<double>(done + 1) / static_cast<double>(found + 1);
        const auto rows = std::min(std::max(missing / 2, wanted / 32), most_rows_held);
        const double aim = std::max(photons_each * static_cast<double>(rows), 1024.0);
        const auto count = static_cast<std::uint64_t>(std::min(aim, static_cast<double>(range.count - done)));
        Result part = run({range.first + done, count}, inner);
        if (part.detections.rows() >= missing) {
            const std::uint64_t end = part.detections.photons[missing - 1] + 1 - range.first;
            part = {};
            part = run({range.first + done, end - done}, {.progress = inner.progress});
        }
        found += part.detections.rows();
        if (observer.detections) {
            observer.detections(std::exchange(part.detections, {.columns = part.detections.columns}));
        }
        total.add(std::move(part));
        total.trajectories.truncate(scene.recording.trajectory_points);
    } while (total.photons < range.count && found < wanted && !(observer.stop && observer.stop()));
    return total;
}

struct Simulator::State {
    Context& context;
    Tuning tuning;
    std::unique_ptr<Engine> engine;
    bool keeps_volume = false;

    /// Takes the kept engine if it fits, so that a run that fails leaves none behind.
    std::unique_ptr<Engine> engine_for(const Scene& scene, const DeviceScene& tables, const Layout& layout) {
        const Program program(context, transport_source(context, scene, tuning));
        const EngineSizes sizes(scene, tables, layout);
        if (!engine || !engine->is_made_of(program, sizes)) {
            engine.reset();
            engine = std::make_unique<Engine>(context, program, sizes);
        }
        return std::move(engine);
    }

    Outcome run(const Scene& scene, std::uint64_t photons, const std::function<Result(Scheduler&)>& work) {
        if (!std::exchange(keeps_volume, false) && engine) {
            engine->forget_voxels();
        }
        const DeviceScene tables(scene);
        Outcome outcome;
        context.retry_smaller([&] {
            const Layout layout = lay_out(resources_of(context, tuning), scene, tables, photons);
            auto running = engine_for(scene, tables, layout);
            Scheduler scheduler(context.device(), *running, scene, tables, layout, tuning);
            outcome = {work(scheduler), scheduler.statistics()};
            engine = std::move(running);
        });
        check_ledger(outcome.result);
        return outcome;
    }
};

Simulator::Simulator(Context& context, Tuning tuning) : state_(new State{context, tuning}) {}

Simulator::~Simulator() = default;

void Simulator::keep_volume() {
    state_->keeps_volume = true;
}

Outcome Simulator::run_range(const Scene& scene, PhotonRange range, const Observer& observer) {
    const auto once = without_repeats(observer);
    // One layout for all ranges of a scene keeps the engine between them.
    return state_->run(scene, std::max(range.count, scene.photons),
                       [&](Scheduler& scheduler) { return scheduler.run(range, once); });
}

Outcome Simulator::run(const Scene& scene, const Observer& observer) {
    const auto wanted = scene.recording.stop_after_detections;
    if (!wanted || !scene.detects()) {
        return run_range(scene, {0, scene.photons}, observer);
    }
    const auto once = without_repeats(observer);
    return state_->run(scene, scene.photons, [&](Scheduler& scheduler) {
        const auto run_part = [&](PhotonRange part, const Observer& inner) { return scheduler.run(part, inner); };
        return run_until_detected(run_part, scene, {0, scene.photons}, *wanted, once);
    });
}

Outcome simulate(Context& context, const Scene& scene, const Tuning& tuning, const Observer& observer) {
    return Simulator(context, tuning).run(scene, observer);
}

}  // namespace mcxcl
