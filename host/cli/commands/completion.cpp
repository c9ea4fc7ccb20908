#include <fmt/format.h>

#include "command_help.hpp"
#include "error.hpp"

namespace mcxcl {

namespace {

constexpr std::string_view bash_script = R"(_mcx_cl() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} command=${{COMP_WORDS[1]}}
    local subcommands flags choices words
    ((COMP_CWORD > 1)) || command=
{}
    if [[ $word == -* ]]; then
        words=("${{flags[@]}}")
    elif ((COMP_CWORD == 1)); then
        words=("${{subcommands[@]}}")
    else
        words=("${{choices[@]}}")
    fi
    COMPREPLY=($(compgen -W "${{words[*]}}" -- "$word"))
    if ((COMP_CWORD == 1 && ${{#COMPREPLY[@]}} > 0)) && [[ $word != -* ]]; then
        local IFS=$'\n'
        compopt -o filenames 2>/dev/null
        COMPREPLY+=($(compgen -f -- "$word"))
    fi
}}
complete -o default -F _mcx_cl mcx-cl
)";

constexpr std::string_view zsh_script = R"(#compdef mcx-cl
local before=${{words[CURRENT - 1]}} command=${{words[2]}}
local -a subcommands flags choices
((CURRENT > 2)) || command=
{}
if [[ $PREFIX == -* ]]; then
    _describe flag flags
elif ((${{#choices}} > 0)); then
    _describe value choices
else
    ((CURRENT > 2)) || _describe command subcommands
    _files
fi
)";

/// In single quotes. zsh shows a description that follows a colon.
std::string shell_entry(std::string_view word, std::string_view description, bool described) {
    std::string entry = "'";
    for (const char character : described ? fmt::format("{}:{}", word, description) : std::string(word)) {
        entry += character == '\'' ? R"('\'')" : std::string(1, character);
    }
    return entry + "' ";
}

std::string command_case(const CommandHelp& command, bool described) {
    std::string flags;
    std::string choices;
    for (const auto& flag : command.flags) {
        for (const auto& spelling : flag.spellings) {
            flags += shell_entry(spelling, flag.text, described);
        }
        if (!flag.choices.empty()) {
            choices += fmt::format("        {}) choices=({}) ;;\n", fmt::join(flag.spellings, "|"),
                                   fmt::join(flag.choices, " "));
        }
    }
    return fmt::format("    {})\n        flags=({})\n        case $before in\n{}        esac ;;\n",
                       command.name.empty() ? "*" : command.name, flags, choices);
}

/// Sets the arrays `subcommands`, `flags` and `choices`, in words that both shells understand.
std::string completion_tables(std::span<const CommandHelp> commands, bool described) {
    std::string names;
    std::string cases;
    for (const auto& command : commands.subspan(1)) {
        names += shell_entry(command.name, command.summary, described);
        cases += command_case(command, described);
    }
    return fmt::format("    subcommands=({})\n    case $command in\n{}{}    esac", names, cases,
                       command_case(commands.front(), described));
}

}  // namespace

std::string completion_script(std::string_view shell, std::span<const CommandHelp> commands) {
    if (shell == "bash") {
        return fmt::format(bash_script, completion_tables(commands, false));
    }
    if (shell == "zsh") {
        return fmt::format(zsh_script, completion_tables(commands, true));
    }
    throw InputError("--completion is '{}', but must be bash or zsh", shell);
}

}  // namespace mcxcl
