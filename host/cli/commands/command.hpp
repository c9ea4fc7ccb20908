// What a subcommand consists of.
#pragma once

#include <cxxopts.hpp>
#include <string>
#include <string_view>

#include "device_flags.hpp"
#include "workload.hpp"

namespace mcxcl {

struct Command {
    std::string_view name;
    std::string_view summary;
    void (*add_flags)(cxxopts::Options&);
    int (*run)(const cxxopts::ParseResult&);
    std::string_view operand;  ///< what a word that is no flag stands for, if it may have one
};

extern const Command devices_command;
extern const Command kernels_command;
extern const Command fill_command;
extern const Command squares_command;
extern const Command heap_command;
extern const Command selftest_command;

/// All of add_device_flags but --plan.
void add_device_choice_flags(cxxopts::Options& options);

/// Every value is taken as text and read by flag_values.hpp, whose errors say what is allowed.
inline auto text_value() {
    return cxxopts::value<std::string>();
}
inline auto text_value(const std::string& fallback) {
    return text_value()->default_value(fallback);
}

/// With --plan, prints the plan and returns true. Otherwise hints, if need be, that the threads are too few.
bool stops_at_plan(const cxxopts::ParseResult& flags, const Context& context, const WorkloadPlan& plan);

}  // namespace mcxcl
