#include "simulation_run.hpp"

#include "detection_spool.hpp"
#include "letter_case.hpp"
#include "progress_bar.hpp"
#include "run_report.hpp"
#include "signals.hpp"
#include "write_outputs.hpp"

namespace mcxcl {

namespace {

CampaignOutcome simulate_with_progress(const PreparedRun& run, DetectionSpool& spool, Console& console) {
    ProgressBar bar(console, run.job.scene.photons, run.job.show_progress);
    // A target leaves the total unknown, and mpirun makes even a job's log look like a terminal.
    const bool has_bar = !run.options.target_error && (run.crew.ranks() == nullptr || run.job.show_progress);
    const auto show_progress = [&](std::uint64_t launched) {
        if (has_bar) {
            bar.update(launched);
        }
    };
    const auto note = [&](const std::string& text) {
        bar.end_line();
        console.say("{}", text);
    };
    const auto warn = [&](const std::string& text) {
        bar.end_line();
        console.warn(text);
    };
    const Observer observer{.progress = show_progress,
                            .detections = [&](const PhotonTable& rows) { spool.add(rows); },
                            .stop = [] { return deferred_signal() != 0; }};
    auto ending = run_campaign(run.crew, run.job.scene, run.options, {observer, note, warn});
    if (!ending.interrupted) {
        bar.complete();
    }
    return ending;
}

void write_files(const PreparedRun& run, const CampaignOutcome& ending, DetectionSpool& spool, Console& console) {
    const std::string_view stem_ending = ending.interrupted ? "_partial" : "";
    Job& job = run.job;
    job.output.id += stem_ending;
    const auto announce = [&](const std::vector<std::filesystem::path>& paths) {
        for (const auto& path : paths) {
            console.say("wrote {}", path.string());
        }
    };
    announce(write_results(job.scene, ending.outcome.result, job.output, spool.arrays()));
    if (ending.errors) {
        announce(write_errors(job.scene, *ending.errors, job.output));
    } else if (run.options.voxel_errors) {
        console.warn("the run ended before it had enough batches, so no standard errors are written");
    }
    run.readable.write({job, run.crew, run.plan, ending, stem_ending}, console);
}

/// A result of the same name would replace the checkpoint at the end of the run.
void check_checkpoint_name(const std::filesystem::path& checkpoint) {
    std::vector<std::string_view> endings{"img",  "mch", "mct",  "jdat", "jdb", "csv",
                                          "json", "png", "html", "htm",  "log"};
    endings.insert(endings.end(), output_format_names.begin(), output_format_names.end());
    const auto ending = lower_case(checkpoint.extension().string());
    if (!ending.empty() && std::ranges::find(endings, ending.substr(1)) != endings.end()) {
        throw InputError("the checkpoint {} ends in {}, as results do, and one could replace it; use .ckpt, say",
                         checkpoint.string(), ending);
    }
}

}  // namespace

int simulate_and_write(const PreparedRun& run, Console& console) {
    const Job& job = run.job;
    check_campaign(job.scene, run.options);
    check_destination(job.scene, job.output);
    run.readable.check(job);
    const auto checkpoint = run.options.saved_to();
    if (checkpoint) {
        check_checkpoint_name(*checkpoint);
        create_root(job.output);
    }
    DetectionSpool spool(job.scene, job.output);
    // It lasts through the writing, where a signal would cost a whole finished run.
    const SignalDeferral deferral;
    report_start(console, job, run.crew);
    const auto ending = simulate_with_progress(run, spool, console);
    run.crew.release_buffers();  // writing needs memory too
    const auto photons = ending.outcome.result.photons;
    if (!ending.interrupted || (!checkpoint && photons > 0)) {
        write_files(run, ending, spool, console);
        if (const auto shortfall = missed_target(run.options, ending)) {
            console.warn(*shortfall);
        } else if (ending.reached_error) {
            console.say("reached an error of {:.3g}% with {} photons", 100 * *ending.reached_error, photons);
        }
        report_outcome(console, job, ending, run.crew.device_count());
    }
    if (!ending.interrupted) {
        return 0;
    }
    console.warn(fmt::format("interrupted after {} photons{}", photons,
                             checkpoint ? fmt::format("; go on with --resume {}", checkpoint->string()) : ""));
    return 128 + deferred_signal();
}

}  // namespace mcxcl
