// The declared flags as plain data, from which the man page and the shells' completions are made.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cxxopts {
class Options;
}

namespace mcxcl {

struct FlagHelp {
    std::string group;
    std::vector<std::string> spellings;  ///< with their dashes, the short one first
    std::string argument;                ///< empty if it takes none
    std::string text;
    std::vector<std::string_view> choices;
};

struct CommandHelp {
    std::string name;  ///< empty for a simulation
    std::string summary;
    std::string operand;
    std::vector<FlagHelp> flags;
};

std::vector<FlagHelp> describe_flags(const cxxopts::Options& options, const std::vector<std::string>& groups);
std::vector<CommandHelp> describe_subcommands();

/// In these two, the simulation comes first.
std::string man_page(std::span<const CommandHelp> commands);
/// Throws InputError unless the shell is bash or zsh.
std::string completion_script(std::string_view shell, std::span<const CommandHelp> commands);

}  // namespace mcxcl
