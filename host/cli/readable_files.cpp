#include "readable_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <sstream>

#include "canvas.hpp"
#include "figures.hpp"
#include "letter_case.hpp"
#include "report_page.hpp"
#include "sizes.hpp"
#include "summary_file.hpp"
#include "whole_file.hpp"
#include "write_outputs.hpp"

namespace mcxcl {

namespace {

std::string ending_of(const std::filesystem::path& path) {
    return lower_case(path.extension().string());
}

std::optional<std::filesystem::path> named_file(const CommandLine& line, const std::string& flag,
                                                const std::vector<std::string>& endings) {
    const auto name = line.value(flag);
    if (name && std::ranges::count(endings, ending_of(*name)) == 0) {
        throw InputError("--{} is \"{}\", but must be a file name that ends in {}", flag, *name,
                         fmt::join(endings, " or "));
    }
    return name;
}

bool lies_in_new_root(const std::filesystem::path& path, const OutputSettings& output) {
    std::error_code ignored;
    const auto whole = [&](const std::filesystem::path& name) {
        return std::filesystem::absolute(name, ignored).lexically_normal();
    };
    return is_root_missing(output) && whole(output.root / path.filename()) == whole(path);
}

/// It needs no flag of its own, and lies beside the volume.
std::optional<std::filesystem::path> correlation_file(const Job& job) {
    return job.scene.recording.correlation ? std::optional(job.output.root / (job.output.id + "_g1.csv"))
                                           : std::nullopt;
}

void write_and_announce(const std::filesystem::path& path, const OutputSettings& output, Console& console,
                        const std::function<void(std::ostream&)>& fill) {
    create_root(output);
    WholeFile file(path);
    fill(file.stream());
    file.commit();
    console.say("wrote {}", path.string());
}

/// As a POSIX shell reads it back.
std::string shell_word(const std::string& word) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || std::string_view("_-+=.,/:").find(letter) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) {
        return word;
    }
    std::string quoted = "'";
    for (const char letter : word) {
        quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    }
    return quoted + '\'';
}

std::string repeating_command(const CommandLine& line, const Job& job) {
    std::string command = "mcx-cl";
    for (const auto& word : line.words) {
        command += ' ' + shell_word(word);
    }
    return job.seed_is_from_clock ? fmt::format("{} -E {}", command, job.scene.seed) : command;
}

std::string each_device(const Crew& crew, const std::function<std::string(const Device&)>& describe) {
    std::vector<std::string> texts;
    for (const auto* const context : crew.contexts()) {
        texts.push_back(describe(context->device()));
    }
    return fmt::format("{}", fmt::join(texts, "; "));
}

RunDescription describe_run(const CommandLine& line, const FinishedRun& run) {
    const auto& plan = run.plan;
    const auto& statistics = run.ending.outcome.statistics;
    std::ostringstream settings;
    // A report gets passed on, so it must not carry a patient's whole scan unseen.
    dump_job(run.job, settings, false);
    auto devices = each_device(run.crew, [](const Device& one) { return fmt::format("{}, {}", one.number, one.name); });
    if (const auto others = run.crew.device_count() - run.crew.contexts().size(); others > 0) {
        devices += fmt::format("; and {} of other ranks", others);
    }
    const auto drivers =
        each_device(run.crew, [](const Device& one) { return fmt::format("{}, {}", one.vendor, one.driver_version); });
    return {.session = run.job.output.id,
            .device = {{"device", devices},
                       {"driver", drivers},
                       {"threads", fmt::format("{} launched, {} with work", plan.threads, plan.active_threads)},
                       {"transport", fmt::format("{:.3f} s in {} launches", statistics.seconds, statistics.launches)},
                       {"speed", fmt::format("{:.2f} photon/ms", run.ending.photons_per_millisecond())}},
            .plan = {{"chunks", std::to_string(plan.chunk.chunks)},
                     {"shape (x, y, z, gates)", fmt::format("{}", fmt::join(plan.chunk.shape, " × "))},
                     {"chunk loads", std::to_string(statistics.chunk_loads)},
                     {"photons parked", std::to_string(statistics.parked_photons)},
                     {"device memory", readable_bytes(plan.chunk.device_bytes)},
                     {"host memory, at most", readable_bytes(plan.host_bytes)}},
            .command = repeating_command(line, run.job),
            .settings = settings.str()};
}

}  // namespace

ReadableFiles::ReadableFiles(const CommandLine& line)
    : line_(line),
      summary_(named_file(line, "summary", {".csv", ".json"})),
      plot_(named_file(line, "plot", {".png"})),
      report_(named_file(line, "report", {".html", ".htm"})) {}

void ReadableFiles::check(const Job& job) const {
    if (summary_ && ending_of(*summary_) == ".csv" && !job.scene.has_detectors()) {
        throw InputError("--summary {} would be empty, as the scene has no detector; a .json one has the absorption",
                         summary_->string());
    }
    if (summary_ && ending_of(*summary_) == ".csv" && job.scene.source.detector_emitters > 0) {
        throw InputError("--summary {} cannot go with an adjoint run, whose detectors are sources and measure nothing",
                         summary_->string());
    }
    if (const auto correlation = correlation_file(job)) {
        std::error_code ignored;
        if (summary_ &&
            weakly_canonical(absolute(*summary_), ignored) == weakly_canonical(absolute(*correlation), ignored)) {
            throw InputError("--summary would replace {}, which holds g1; choose another name", correlation->string());
        }
        WholeFile::check(*correlation, is_root_missing(job.output));
    }
    for (const auto& input : job.json_files) {
        if (std::error_code ignored; summary_ && std::filesystem::equivalent(*summary_, input, ignored)) {
            throw InputError("--summary would replace the input {}; choose another name", input.string());
        }
    }
    if (plot_ || report_) {
        const Canvas trial(1, 1);  // a missing drawing library should show before the run
    }
    for (const auto& path : {summary_, plot_, report_}) {
        if (path) {
            WholeFile::check(*path, lies_in_new_root(*path, job.output));
        }
    }
}

void ReadableFiles::write(const FinishedRun& run, Console& console) const {
    const Scene& scene = run.job.scene;
    const Result& result = run.ending.outcome.result;
    const auto write_file = [&](const std::optional<std::filesystem::path>& path,
                                const std::function<void(std::ostream&)>& fill) {
        if (path) {
            write_and_announce(
                path->parent_path() / path->stem().concat(run.stem_ending).concat(path->extension().string()),
                run.job.output, console, fill);
        }
    };
    if (const auto path = correlation_file(run.job)) {
        write_and_announce(*path, run.job.output, console,
                           [&](std::ostream& stream) { write_correlation_csv(scene, result, stream); });
    }
    write_file(summary_, [&](std::ostream& stream) {
        (ending_of(*summary_) == ".csv" ? write_summary_csv : write_summary_json)(scene, result, run.job.output,
                                                                                  stream);
    });
    const auto slices = plot_ || report_ ? slice_figure(scene, result) : std::string();
    write_file(plot_, [&](std::ostream& stream) { stream << slices; });
    write_file(report_, [&](std::ostream& stream) {
        write_report_page(scene, result, describe_run(line_, run), slices, stream);
    });
}

}  // namespace mcxcl
