#include "commands.hpp"

#include <array>
#include <cxxopts.hpp>

#include "command.hpp"

namespace mcxcl {

namespace {

constexpr std::array all_commands{&devices_command, &fill_command, &squares_command, &heap_command, &selftest_command};

int parse_and_run(const Command& command, int argc, const char* const* argv) {
    constexpr std::size_t help_width = 110;
    cxxopts::Options options(fmt::format("mcx-cl {}", command.name), std::string(command.summary));
    options.set_width(help_width).add_options()("h,help", "Print this help");
    command.add_flags(options);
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

std::string command_summaries() {
    std::string text;
    for (const auto* const command : all_commands) {
        text += fmt::format("  {:<10}{}\n", command->name, command->summary);
    }
    return text;
}

}  // namespace mcxcl
