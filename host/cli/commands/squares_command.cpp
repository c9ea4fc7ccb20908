#include <cxxopts.hpp>

#include "command.hpp"
#include "flag_values.hpp"
#include "squares.hpp"

namespace mcxcl {

namespace {

void add_squares_flags(cxxopts::Options& options) {
    const SquaresJob defaults;
    auto add = options.add_options();
    add("limit", "Search from 1 and below this, up to 4294967296", text_value(std::to_string(defaults.limit)), "N");
    add("digits", "Split the square before this many last digits", text_value(std::to_string(defaults.digits)), "D");
    add_device_flags(options);
}

int run_squares(const cxxopts::ParseResult& flags) {
    const SquaresJob job{parse_count("--limit", flags["limit"].as<std::string>(), 1, SquaresJob::highest_limit),
                         parse_count("--digits", flags["digits"].as<std::string>(), 1, SquaresJob::most_digits)};
    Context context(read_device_flags(flags));
    if (!stops_at_plan(flags, context, plan_squares(context, job))) {
        for (const auto& match : find_squares(context, job)) {
            fmt::print("({} + {})^2 = {}\n", match.high, match.low, match.root() * match.root());
        }
    }
    return 0;
}

}  // namespace

const Command squares_command{"squares", "Find numbers such as 45, where (20 + 25)^2 = 2025", add_squares_flags,
                              run_squares};

}  // namespace mcxcl
