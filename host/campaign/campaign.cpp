#include "campaign.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "checkpoint.hpp"
#include "error_bars.hpp"
#include "error_options.hpp"
#include "output_volume.hpp"
#include "ranks.hpp"

namespace mcxcl {

namespace {

bool continues_own_file(const CampaignOptions& options) {
    std::error_code ignored;
    return options.resume &&
           (!options.checkpoint || std::filesystem::equivalent(*options.checkpoint, *options.resume, ignored));
}

/// One file for both means to start or to go on, so that a job can be queued again as it is.
CampaignOptions without_first_resume(CampaignOptions options) {
    if (options.resume && options.resume == options.checkpoint && !std::filesystem::exists(*options.resume)) {
        options.resume.reset();
    }
    return options;
}

class Campaign {
public:
    Campaign(Crew& crew, const Scene& scene, const CampaignOptions& options, const CampaignObserver& observer)
        : crew_(crew),
          scene_(scene),
          options_(options),
          observer_(observer),
          state_{.voxel_batches = BatchMoments(options.voxel_errors ? field_shape(scene).cell_count() : 0),
                 .region_batches = BatchMoments(options.target_region ? 1 : 0)} {}

    CampaignOutcome run() {
        open_checkpoints();
        CampaignOutcome ending{.resumed_photons = done()};
        while (!is_complete() && !ending.interrupted) {
            run_stage(ending.outcome.statistics);
            ending.interrupted = stop_wanted() && !is_complete();
            if (writer_ && (ending.interrupted || save_is_due() || is_complete())) {
                save();
            }
        }
        note_costs();
        if (options_.target_error) {
            ending.reached_error = error();
        }
        if (options_.voxel_errors) {
            ending.errors = voxel_errors(scene_, state_);
        }
        if (const auto warning = ending.interrupted ? std::nullopt : faint_replay_warning(scene_, state_.total);
            warning && observer_.warn) {
            observer_.warn(*warning);
        }
        ending.outcome.result = std::move(state_.total);
        if (rows_.rows() > 0) {
            ending.outcome.result.detections = std::move(rows_);
        }
        return ending;
    }

private:
    using Clock = std::chrono::steady_clock;
    using Seconds = std::chrono::duration<double>;

    [[nodiscard]] std::uint64_t done() const { return state_.total.photons; }
    [[nodiscard]] bool stop_wanted() const { return observer_.run.stop && observer_.run.stop(); }
    [[nodiscard]] bool save_is_due() const { return writer_ && Clock::now() - saved_at_ >= interval_; }
    [[nodiscard]] double error() const { return relative_error(scene_, state_, options_.target_region.has_value()); }

    [[nodiscard]] std::optional<std::uint64_t> missing_detections() const {
        const auto wanted = scene_.recording.stop_after_detections;
        return wanted && scene_.detects() ? std::optional(*wanted - state_.total.detectors.photons()) : std::nullopt;
    }

    [[nodiscard]] bool error_check_is_due() const { return options_.target_error && done() >= state_.next_check; }

    [[nodiscard]] bool is_complete() const {
        return done() == scene_.photons || missing_detections() == 0 ||
               (error_check_is_due() && error() <= options_.target_error);
    }

    void note(const std::string& text) const {
        if (observer_.note) {
            observer_.note(text);
        }
    }

    void note_costs() const {
        if (saves_ > 0) {
            note(fmt::format("checkpoints: {} written in {:.3f} s", saves_, saving_.count()));
        }
        if (const auto* const ranks = crew_.ranks()) {
            note(fmt::format("the ranks' volumes were added in {:.3f} s", ranks->gathering_seconds()));
        }
    }

    void take_rows(const PhotonTable& rows, bool on_disk) {
        if (writer_) {
            writer_->add_rows(rows, on_disk);
        }
        if (observer_.run.detections) {
            observer_.run.detections(rows);
        } else {
            rows_.append(PhotonTable(rows));
        }
    }

    void open_checkpoints() {
        const auto path = options_.saved_to();
        if (!path) {
            return;
        }
        const auto& kernels = crew_.contexts().front()->kernel_directory();
        const RunIdentity identity{scene_.seed, fingerprint_of(scene_, kernels), options_.voxel_errors,
                                   options_.target_region, runs_shipped_kernels(scene_, kernels)};
        writer_.emplace(*path, identity);
        const bool same_file = continues_own_file(options_);
        if (const auto& source = options_.resume) {
            read_checkpoint(*source, identity, state_, [&](const PhotonTable& rows) { take_rows(rows, same_file); });
            if (done() > scene_.photons) {
                throw InputError("cannot resume: {} already holds {} photons, but only {} are asked for",
                                 source->string(), done(), scene_.photons);
            }
            note(fmt::format("resuming {} after {} photons", source->string(), done()));
        }
        // A place that cannot be written to shows now, and not after the first interval.
        if (!same_file) {
            save();
        }
        saved_at_ = Clock::now();
    }

    void save() {
        const auto start = Clock::now();
        writer_.value().save(state_);
        saved_at_ = Clock::now();
        ++saves_;
        saving_ += saved_at_ - start;
        if (!options_.checkpoint_seconds) {
            interval_ = std::max<Seconds>(usual_interval, 100 * (saved_at_ - start));
        }
    }

    /// The photon count that the run will reach, as far as is known.
    std::uint64_t horizon() {
        if (!options_.target_error) {
            return scene_.photons;
        }
        if (error_check_is_due()) {
            const double now = error();
            if (std::isfinite(now)) {
                note(fmt::format("error after {} photons: {:.3g}%", done(), 100 * now));
            }
            state_.next_check = next_error_check(done(), now, *options_.target_error);
        }
        return std::min(state_.next_check, scene_.photons);
    }

    Outcome run_photons(PhotonRange range) {
        // Only a launch arms the timer, so that even the shortest interval lets the run advance.
        bool has_launched = false;
        Observer inner{.progress =
                           [&](std::uint64_t launched) {
                               has_launched = has_launched || launched > 0;
                               if (observer_.run.progress) {
                                   observer_.run.progress(range.first + launched);
                               }
                           },
                       .stop = [&] { return stop_wanted() || (has_launched && save_is_due()); }};
        if (writer_ || observer_.run.detections) {
            inner.detections = [this](const PhotonTable& rows) { take_rows(rows, false); };
        }
        const auto missing = missing_detections();
        if (!missing) {
            return crew_.run(scene_, range, inner);
        }
        Outcome outcome;
        const auto run_part = [&](PhotonRange part, const Observer& part_observer) {
            auto ran = crew_.run(scene_, part, part_observer);
            add_statistics(outcome.statistics, ran.statistics);
            return std::move(ran.result);
        };
        outcome.result = run_until_detected(run_part, scene_, range, *missing, inner);
        return outcome;
    }

    void run_stage(Statistics& statistics) {
        const auto end = horizon();
        const bool in_batches = options_.voxel_errors || options_.target_region;
        const auto boundary = in_batches ? next_batch_boundary(done(), end) : UINT64_MAX;
        auto stage = run_photons({done(), std::min(end, boundary) - done()});
        add_statistics(statistics, stage.statistics);
        if (stage.result.photons == 0) {
            return;
        }
        if (options_.voxel_errors) {
            state_.voxel_batches.add(stage.result.field);
        }
        if (options_.target_region) {
            const auto sum = region_sum(*options_.target_region, scene_, stage.result.field);
            state_.region_batches.add(sum);
            state_.region_total.add(sum);
        }
        add_result(scene_, state_.total, std::move(stage.result));
        if (done() == boundary && options_.voxel_errors) {
            state_.voxel_batches.close(state_.total.field, done());
        }
        if (done() == boundary && options_.target_region) {
            state_.region_batches.close(state_.region_total, done());
        }
    }

    static constexpr Seconds usual_interval{300};

    Crew& crew_;
    const Scene& scene_;
    const CampaignOptions& options_;
    const CampaignObserver& observer_;
    RunState state_;
    PhotonTable rows_;  ///< for an observer that does not take them
    std::optional<CheckpointWriter> writer_;
    std::uint64_t saves_ = 0;
    Seconds saving_{0};
    Clock::time_point saved_at_;
    Seconds interval_{options_.checkpoint_seconds.value_or(usual_interval.count())};
};

}  // namespace

double CampaignOutcome::photons_per_millisecond() const {
    const double milliseconds = 1e3 * std::max(outcome.statistics.seconds, 1e-9);
    return static_cast<double>(outcome.result.photons - resumed_photons) / milliseconds;
}

void check_campaign(const Scene& scene, const CampaignOptions& options) {
    check_error_options(scene, options);
    if (options.checkpoint_seconds && !options.saved_to()) {
        throw InputError("a checkpoint interval needs a checkpoint file");
    }
    if (std::error_code ignored;
        options.checkpoint && std::filesystem::exists(*options.checkpoint, ignored) && !continues_own_file(options)) {
        throw InputError("the checkpoint {} exists, and would be lost; resume it, remove it, or choose another name",
                         options.checkpoint->string());
    }
}

std::optional<std::string> missed_target(const CampaignOptions& options, const CampaignOutcome& ending) {
    if (!options.target_error || !ending.reached_error || *ending.reached_error <= *options.target_error) {
        return std::nullopt;
    }
    return fmt::format("the target error of {:g}% is not reached after {} photons: {}", 100 * *options.target_error,
                       ending.outcome.result.photons,
                       std::isfinite(*ending.reached_error) ? fmt::format("it is {:.3g}%", 100 * *ending.reached_error)
                                                            : "too few of them have counted to tell the error");
}

CampaignOutcome run_campaign(Crew& crew, const Scene& scene, const CampaignOptions& options,
                             const CampaignObserver& observer, bool same_volume) {
    crew.begin(same_volume, observer.warn);
    check_campaign(scene, options);
    return Campaign(crew, scene, without_first_resume(options), observer).run();
}

}  // namespace mcxcl
