// What a subcommand consists of.
#pragma once

#include <string_view>

#include "device_flags.hpp"

namespace mcxcl {

struct Command {
    std::string_view name;
    std::string_view summary;
    void (*add_flags)(cxxopts::Options&);
    int (*run)(const cxxopts::ParseResult&);
};

extern const Command devices_command;

}  // namespace mcxcl
