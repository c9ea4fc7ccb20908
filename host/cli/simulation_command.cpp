#include "simulation_command.hpp"

#include <future>
#include <iostream>

#include "bundled_folder.hpp"
#include "campaign_flags.hpp"
#include "commands.hpp"
#include "device_flags.hpp"
#include "flag_values.hpp"
#include "input_text.hpp"
#include "readable_files.hpp"
#include "scene_limits.hpp"
#include "simulation_run.hpp"
#include "whole_file.hpp"
#include "write_outputs.hpp"

namespace mcxcl {

namespace {

SceneText chosen_scene(const CommandLine& line) {
    if (line.has("net")) {
        throw UsageError("--net is refused: mcx-cl opens no network connection. Download the scene and give it to -f");
    }
    if (line.has("interactive")) {
        throw UsageError("--interactive is refused: mcx-cl has no prompts. Put the answers in a .inp file for -f");
    }
    if (const auto edge = line.value("dim")) {
        if (line.has("bench") || line.has("input")) {
            throw UsageError("--dim makes a scene of its own, so it cannot go with -f or --bench");
        }
        return cube_scene(*edge);
    }
    if (const auto name = line.value("bench")) {
        return benchmark_scene(*name, bundled_folder("data").value_or("data"));
    }
    const auto input = line.value("input");
    if (!input) {
        throw UsageError("there is no scene: give a file, --bench NAME or --dim N; see mcx-cl --help");
    }
    if (input->empty() || input == "-") {
        return {read_text(std::cin, "standard input"), "standard input"};
    }
    const auto first = input->find_first_not_of(" \t\r\n");
    return first != std::string::npos && input->at(first) == '{' ? SceneText{*input, "-f"} : scene_file(*input);
}

Tuning read_tuning(const CommandLine& line) {
    Tuning tuning;
    if (const auto text = line.value("lanes")) {
        tuning.lanes = checked_lanes(parse_count("--lanes", *text));
    }
    if (const auto text = line.value("launch-time")) {
        constexpr Interval launch_times{1e-6, 60};
        tuning.launch_seconds = parse_number(*text).value_or(0);
        if (!launch_times.contains(tuning.launch_seconds)) {
            throw InputError("--launch-time is {}, but must be {} seconds", *text, launch_times.text());
        }
    }
    return tuning;
}

Job load_chosen_job(const CommandLine& line, SceneText scene, Console& console) {
    const auto dump = line.value("dumpjson").value_or("0");
    auto job = load_job({.scene = std::move(scene),
                         // As in MCX, these two dumps show the scene before --json.
                         .overlay = dump == "2" || dump == "3" ? std::nullopt : line.value("json"),
                         .drawing = line.value("shapes"),
                         .flags = line.values,
                         .source_types = source_types(find_kernel_directory(line.device.kernel_directory)),
                         .keep_for_dump = dump != "0" || line.has("report")});
    for (const auto& warnings : {line.warnings, job.warnings}) {
        for (const auto& warning : warnings) {
            console.warn(warning);
        }
    }
    return job;
}

void write_dump(const Job& job, const std::string& destination) {
    if (destination.size() <= 1 && destination.find_first_not_of("-123") == std::string::npos) {
        dump_job(job, std::cout);
        return;
    }
    WholeFile file(destination);
    dump_job(job, file.stream());
    file.commit();
}

void print_simulation_plan(const Context& context, const SimulationPlan& plan) {
    print_plan(context, plan.chunk, plan.host_bytes);
    fmt::print("threads:        {} launched, {} with work, {} fill the device\n", plan.threads, plan.active_threads,
               plan.filling_threads);
}

std::unique_ptr<Crew> open_crew(const CommandLine& line, const Tuning& tuning, std::optional<RankPlace> place) {
    const auto alone = line.devices.empty() ? std::vector<std::size_t>{1} : line.devices;
    return std::make_unique<Crew>(line.device, place ? devices_of_rank(line.devices, *place) : alone, tuning);
}

Job load_job_to_run(const CommandLine& line, SceneText scene, Console& console) {
    auto job = load_chosen_job(line, std::move(scene), console);
    adapt_to_campaign(job.scene, line.campaign, job.seed_is_from_clock, line.has("photon"));
    job.output.open_ended = line.campaign.target_error.has_value();
    return job;
}

}  // namespace

RankJob prepare_rank(const CommandLine& line, RankPlace place) {
    Console silent;
    silent.silence();
    auto job = load_job_to_run(line, chosen_scene(line), silent);
    return {std::move(job.scene), job.seed_is_from_clock, open_crew(line, read_tuning(line), place)};
}

int run_simulation(const CommandLine& line, Console& console, Ranks* ranks) {
    if (line.is_on("log")) {
        console.log_to(line.value("session").value_or("unnamed") + ".log");
    }
    const auto tuning = read_tuning(line);
    const ReadableFiles readable(line);
    auto scene = chosen_scene(line);
    if (const auto dump = line.value("dumpjson").value_or("0"); dump != "0") {
        write_dump(load_chosen_job(line, std::move(scene), console), dump);
        return 0;
    }
    const bool masks = line.is_on("dumpmask") && !line.has("plan");
    const bool only_masks = masks && parse_number(line.values.at("dumpmask")).value_or(1) <= 1;
    const auto place = ranks == nullptr ? std::nullopt : std::optional(ranks->place());
    // A driver can take as long to start as a large volume to read, so the two overlap.
    auto opening = std::async(only_masks ? std::launch::deferred : std::launch::async,
                              [&] { return open_crew(line, tuning, place); });
    auto job = load_job_to_run(line, std::move(scene), console);
    if (masks) {
        console.say("wrote {}", write_mask(job.scene, job.output).string());
    }
    if (only_masks) {
        return 0;
    }
    const auto crew = opening.get();
    if (line.has("printgpu")) {
        print_devices();
    }
    std::vector<SimulationPlan> plans;
    for (const auto* const context : crew->contexts()) {
        plans.push_back(plan_simulation(*context, job.scene, tuning));
        hint_at_few_threads(*context, plans.back().filling_threads);
        if (line.has("plan")) {
            print_simulation_plan(*context, plans.back());
        }
    }
    if (line.has("plan")) {
        return 0;
    }
    if (ranks != nullptr) {
        ranks->greet(job.scene, crew->contexts().front()->kernel_directory());
        crew->enlist(*ranks);
    }
    return simulate_and_write({*crew, job, line.campaign, plans.front(), readable}, console);
}

}  // namespace mcxcl
