// The flags of a simulation.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "campaign.hpp"
#include "command_help.hpp"
#include "context.hpp"
#include "flag_forms.hpp"
#include "invalid_value.hpp"

namespace mcxcl {

struct CommandLine {
    /// The last value of each flag given, by its long name. An optional word that was left out is empty.
    std::map<std::string, std::string> values;
    DeviceOptions device;
    std::vector<std::size_t> devices;  ///< those that -G chooses
    CampaignOptions campaign;
    Warnings warnings;
    std::vector<std::string> words;  ///< as given

    [[nodiscard]] bool has(const std::string& flag) const { return values.contains(flag); }
    [[nodiscard]] std::optional<std::string> value(const std::string& flag) const;
    /// For flags that take 0 or 1.
    [[nodiscard]] bool is_on(const std::string& flag) const;
};

/// `words` are those after the program's name.
CommandLine parse_command_line(std::span<const std::string> words);

std::string help_text();

/// The simulation, then the subcommands.
std::vector<CommandHelp> describe_commands();

}  // namespace mcxcl
