#include "command_line.hpp"

#include <fmt/format.h>

#include <cxxopts.hpp>

#include "campaign_flags.hpp"
#include "commands.hpp"
#include "device_flags.hpp"
#include "input_text.hpp"
#include "scene_text.hpp"
#include "setting.hpp"

namespace mcxcl {

namespace {

/// A flag that is no setting of the scene.
struct ProgramFlag {
    const char* group;
    const char* names;
    const char* argument;  ///< empty if it takes none, and in brackets if optional
    const char* help;
};

constexpr const char* level_argument = "[0|1]";
constexpr const char* ignored_group = "Ignored MCX";

constexpr auto program_flags = std::to_array<ProgramFlag>({
    {"Scene", "f,input", "[FILE]", "The scene: a JSON or .inp file, JSON text, or - for standard input"},
    {"Scene", "Q,bench", "[NAME]", "A built-in benchmark; without a name, list them"},
    {"Scene", "dim", "N", "A cube of N^3 voxels with a pencil beam; needs no file"},
    {"Scene", "j,json", "JSON", "Settings to merge into the scene"},
    {"Scene", "P,shapes", "JSON", "{\"Shapes\": [...]} to draw on top of the volume"},
    {"Output", "summary", "FILE", "Write each detector's figures and time-of-flight curve to a .csv or .json file"},
    {"Output", "plot", "FILE", "Draw three slices through the source into a .png file"},
    {"Output", "report", "FILE", "Write slices, curves, tables and settings into one .html page"},
    {"Output", "dumpjson", "[FILE]", "Write the whole scene as JSON, and exit"},
    {"Output", "M,dumpmask", "[0-2]", "Write the labels with detector marks; 1 then exits, 2 goes on"},
    {"Output", "l,log", level_argument, "Send messages to the file <-s value>.log, or unnamed.log"},
    {"Long-run", "checkpoint", "FILE",
     "Save the run to this new file at intervals, on SIGINT and SIGTERM, and at its end"},
    {"Long-run", "checkpoint-interval", "TIME", "Between checkpoints, as in 90s, 10min or 2h (default: 5min)"},
    {"Long-run", "resume", "FILE", "Go on from this checkpoint, up to -n photons in all, and keep saving to it"},
    {"Long-run", "std-error", level_argument, "Write each voxel's standard error under the stem ID_stderr"},
    {"Long-run", "target-error", "X",
     "Run until every detector's relative standard error is this, as in 1%; -n is then a limit"},
    {"Long-run", "target-region", "REGION",
     "Aim at the total of a label, or of a box such as 20:40,20:40,0:10, not at detectors"},
    {"Device", "lanes", "N", "Photons per work-item: 1, 4, 8 or 16 (default: what suits the device)"},
    {"Device", "launch-time", "SECONDS", "How long one kernel launch should last"},
    {"Information", "h,help", "", "Print this help"},
    {"Information", "v,version", "", "Print the version"},
    {"Information", "L,listgpu", "", "List the devices"},
    {"Information", "I,printgpu", "", "List the devices, then simulate"},
    {"Information", "schema", "", "Print the JSON Schema of scene files"},
    {"Information", "man", "", "Print the man page"},
    {"Information", "completion", "SHELL", "Print the completion script for bash or zsh"},
    {"Information", "showkernel", level_argument, "Print the kernel files"},
    {"Refused", "N,net", "[NAME]", "mcx-cl opens no network connection"},
    {"Refused", "i,interactive", "", "mcx-cl has no prompts"},
    {ignored_group, "k,kernel", "FILE", "MCX-CL's kernel file; but -k 0 and -k 1 mean --voidtime, as in MCX"},
    {ignored_group, "maxvoidstep", "N", "The search for tissue has no limit"},
    {ignored_group, "W,workload", "LIST", "Devices take work as they become free, so they need no shares"},
    {ignored_group, "T,blocksize", "N", "Work-group size"},
    {ignored_group, "g,gategroup", "N", "Gates per pass"},
    {ignored_group, "o,optlevel", "N", "Kernel optimisation level"},
    {ignored_group, "J,compileropt", "TEXT", "Kernel compiler options"},
    {ignored_group, "atomic", level_argument, "Sums are always exact"},
    {ignored_group, "R,skipradius", "X", "Obsolete"},
    {ignored_group, "p,printlen", "N", "Threads to print"},
    {ignored_group, "y,lang", "[NAME]", "Messages are in English"},
    {ignored_group, "internalsrc", "N", "Obsolete"},
    {ignored_group, "reflectin", level_argument, "Obsolete"},
    {ignored_group, "faststep", level_argument, "Obsolete"},
});

constexpr std::string_view program_summary = "Monte Carlo simulation of light in voxels, on any OpenCL device";

std::vector<std::string> flag_groups() {
    return {"Scene", "Setting", "Output", "Long-run", "Device", "Information", ignored_group, "Refused"};
}

std::vector<std::string_view> choices_of(std::string_view long_name) {
    if (long_name == "bench") {
        return {benchmark_names.begin(), benchmark_names.end()};
    }
    std::vector<std::string_view> names;
    for (const auto& flag : setting_flags()) {
        if (flag.name == long_name && flag.setting->type == ValueType::choice) {
            for (const auto& choice : flag.setting->choices) {
                names.push_back(choice.name);
            }
        }
    }
    return names;
}

std::string argument_of(const Setting& setting) {
    switch (setting.type) {
        case ValueType::level:
            return setting.range->most > 1 ? fmt::format("[0-{}]", setting.range->most) : level_argument;
        case ValueType::integer:
            return setting.may_be_photon_file ? "N|FILE" : "N";
        case ValueType::numbers:
            return "LIST";
        case ValueType::real:
            return "X";
        case ValueType::letters:
            return "LETTERS";
        default:
            return "TEXT";
    }
}

std::string help_of(const SettingFlag& flag) {
    const auto& setting = *flag.setting;
    std::string help(setting.help);
    if (setting.type == ValueType::choice) {
        for (const auto& choice : setting.choices) {
            help.append(&choice == setting.choices.data() ? ": " : ", ").append(choice.name);
        }
    }
    return fmt::format("{} ({}{}{})", help, flag.path, setting.fallback.empty() ? "" : "; default: ", setting.fallback);
}

cxxopts::Options declare_flags() {
    constexpr std::size_t help_width = 120;
    cxxopts::Options options("mcx-cl", fmt::format("{}.\n", program_summary));
    options.set_width(help_width).custom_help("[SCENE] [FLAG...]");
    for (const auto& flag : program_flags) {
        if (*flag.argument == '\0') {
            options.add_options(flag.group)(flag.names, flag.help);
        } else {
            options.add_options(flag.group)(flag.names, flag.help, cxxopts::value<std::string>(), flag.argument);
        }
    }
    for (const auto& flag : setting_flags()) {
        options.add_options("Setting")(std::string(flag.setting->flags), help_of(flag), cxxopts::value<std::string>(),
                                       argument_of(*flag.setting));
    }
    add_device_flags(options);
    return options;
}

FlagForm form_of(const cxxopts::HelpOptionDetails& flag) {
    if (flag.is_boolean) {
        return FlagForm::bare;
    }
    if (flag.arg_help.starts_with("[0")) {
        return FlagForm::optional_level;
    }
    return flag.arg_help.starts_with('[') ? FlagForm::optional_word : FlagForm::value;
}

FlagSpellings spellings_of(const cxxopts::Options& options) {
    FlagSpellings spellings;
    for (const auto& group : options.groups()) {
        for (const auto& flag : options.group_help(group).options) {
            const FlagSpelling spelling{flag.l.front(), form_of(flag)};
            for (const auto& name : flag.l) {
                spellings["--" + name] = spelling;
            }
            if (!flag.s.empty()) {
                spellings["-" + flag.s] = spelling;
            }
        }
    }
    spellings["--move"] = spellings.at("--momentum");
    return spellings;
}

void record_flag(CommandLine& line, std::string name, const std::string& value) {
    if (name == "kernel" && (value == "0" || value == "1")) {
        name = "voidtime";
    } else if (name == "kernel") {
        line.warnings.push_back(
            fmt::format("the kernel file {} is ignored; --kernel-dir chooses other kernels", value));
    } else if ((name == "json" || name == "shapes") && line.has(name)) {
        line.warnings.push_back(fmt::format("--{} is given again; as in MCX, only the last counts", name));
    }
    line.values[name] = value;
}

}  // namespace

std::optional<std::string> CommandLine::value(const std::string& flag) const {
    return has(flag) ? std::optional(values.at(flag)) : std::nullopt;
}

bool CommandLine::is_on(const std::string& flag) const {
    const auto word = lower_case(value(flag).value_or("0"));
    return word != "0" && word != "false";
}

CommandLine parse_command_line(std::span<const std::string> words) {
    auto options = declare_flags();
    const auto normal = normalise_words(words, spellings_of(options));
    std::vector<const char*> arguments{"mcx-cl"};
    for (const auto& word : normal) {
        arguments.push_back(word.c_str());
    }
    const auto flags = options.parse(static_cast<int>(arguments.size()), arguments.data());
    CommandLine line{.words = {words.begin(), words.end()}};
    line.device = read_device_flags(flags, &line.devices);
    for (const auto& flag : flags.arguments()) {
        record_flag(line, flag.key(), flag.value());
        read_campaign_flag(line.campaign, flag.key(), "--" + flag.key(), flag.value());
    }
    return line;
}

std::vector<CommandHelp> describe_commands() {
    CommandHelp simulation{"", std::string(program_summary), "[SCENE]", describe_flags(declare_flags(), flag_groups())};
    for (auto& flag : simulation.flags) {
        flag.choices = choices_of(std::string_view(flag.spellings.back()).substr(2));
    }
    auto commands = describe_subcommands();
    commands.insert(commands.begin(), std::move(simulation));
    return commands;
}

std::string help_text() {
    return fmt::format(
        "{}\nA flag outranks --json, and that the scene. A flag with [0...] and no value means 1.\n\n"
        "Other commands, each with its own --help:\n{}",
        declare_flags().help(flag_groups()), command_summaries());
}

}  // namespace mcxcl
