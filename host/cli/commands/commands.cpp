#include "commands.hpp"

#include <array>
#include <cxxopts.hpp>

#include "command.hpp"
#include "command_help.hpp"

namespace mcxcl {

namespace {

constexpr std::array all_commands{&devices_command, &kernels_command, &fill_command,
                                  &squares_command, &heap_command,    &selftest_command};

cxxopts::Options options_of(const Command& command) {
    constexpr std::size_t help_width = 110;
    cxxopts::Options options(fmt::format("mcx-cl {}", command.name), std::string(command.summary));
    options.set_width(help_width).add_options()("h,help", "Print this help");
    options.positional_help(std::string(command.operand));
    command.add_flags(options);
    return options;
}

int parse_and_run(const Command& command, int argc, const char* const* argv) {
    auto options = options_of(command);
    try {
        const auto flags = options.parse(argc, argv);
        if (!flags.unmatched().empty()) {
            throw InputError("'{}' is neither a flag nor a flag's value; see 'mcx-cl {} --help'",
                             flags.unmatched().front(), command.name);
        }
        if (flags.count("help") > 0) {
            fmt::print("{}", options.help());
            return 0;
        }
        return command.run(flags);
    } catch (const cxxopts::exceptions::parsing& error) {
        throw InputError("{}; see 'mcx-cl {} --help'", error.what(), command.name);
    }
}

}  // namespace

bool stops_at_plan(const cxxopts::ParseResult& flags, const Context& context, const WorkloadPlan& plan) {
    if (wants_plan(flags)) {
        print_plan(context, plan.chunk, plan.host_bytes);
        return true;
    }
    hint_at_few_threads(context, threads_to_fill(context.device()));
    return false;
}

std::optional<int> run_command(int argc, const char* const* argv) {
    for (const auto* const command : all_commands) {
        if (argc > 1 && command->name == argv[1]) {
            const int status = parse_and_run(*command, argc - 1, argv + 1);
            if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
                throw FileError("cannot write to standard output");
            }
            return status;
        }
    }
    return std::nullopt;
}

std::vector<FlagHelp> describe_flags(const cxxopts::Options& options, const std::vector<std::string>& groups) {
    std::vector<FlagHelp> flags;
    for (const auto& group : groups) {
        for (const auto& flag : options.group_help(group).options) {
            FlagHelp help{group, {}, flag.is_boolean ? "" : flag.arg_help, flag.desc};
            if (!flag.s.empty()) {
                help.spellings.push_back("-" + flag.s);
            }
            for (const auto& name : flag.l) {
                help.spellings.push_back("--" + name);
            }
            if (flag.has_default && !flag.is_boolean) {
                help.text += fmt::format(" (default: {})", flag.default_value);
            }
            flags.push_back(std::move(help));
        }
    }
    return flags;
}

std::vector<CommandHelp> describe_subcommands() {
    std::vector<CommandHelp> commands;
    for (const auto* const command : all_commands) {
        const auto options = options_of(*command);
        commands.push_back({std::string(command->name), std::string(command->summary), std::string(command->operand),
                            describe_flags(options, options.groups())});
    }
    return commands;
}

std::string command_summaries() {
    std::string text;
    for (const auto* const command : all_commands) {
        text += fmt::format("  {:<10}{}\n", command->name, command->summary);
    }
    return text;
}

}  // namespace mcxcl
