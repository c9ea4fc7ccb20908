#include <fmt/format.h>

#include "command_help.hpp"
#include "version.hpp"

namespace mcxcl {

namespace {

constexpr std::string_view closing_sections = R"(.SH ENVIRONMENT
.TP
.B MCX_CL_KERNEL_DIR
The folder of the kernels, unless \fB\-\-kernel\-dir\fR is given.
.TP
.B MCX_CL_DATA_PATH
More folders in which \fB\-\-bench\fR looks for scenes.
.SH FILES
These lie under the folder that holds \fIbin/mcx\-cl\fR.
.TP
.I share/mcx\-cl/cl
The kernels, which are read on every start.
.TP
.I share/mcx\-cl/data
Example scenes, and the JSON Schema of scene files.
.TP
.I share/doc/mcx\-cl
The full manual.
.SH EXAMPLES
.nf
mcx\-cl \-\-bench cube60 \-n 1e7
mcx\-cl scene.json \-s result \-F nii
.fi
)";

std::string in_roff(std::string_view text) {
    std::string escaped = text.starts_with('.') || text.starts_with('\'') ? "\\&" : "";
    for (const char character : text) {
        escaped += character == '\\' ? "\\e" : character == '-' ? "\\-" : std::string(1, character);
    }
    return escaped;
}

std::string roff_entry(const FlagHelp& flag) {
    const auto names = in_roff(fmt::format("{}", fmt::join(flag.spellings, ", ")));
    const auto argument = flag.argument.empty() ? "" : fmt::format(" \\fI{}\\fR", in_roff(flag.argument));
    return fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", names, argument, in_roff(flag.text));
}

}  // namespace

std::string man_page(std::span<const CommandHelp> commands) {
    auto page = fmt::format(".TH MCX\\-CL 1 \"\" \"mcx\\-cl {}\"\n.SH NAME\nmcx\\-cl \\- {}\n.SH SYNOPSIS\n.nf\n",
                            version(), in_roff(commands.front().summary));
    for (const auto& command : commands) {
        page += fmt::format("\\fBmcx\\-cl{}{}\\fR {}{}[FLAG...]\n", command.name.empty() ? "" : " ", command.name,
                            command.operand, command.operand.empty() ? "" : " ");
    }
    page += ".fi\n.SH OPTIONS\n";
    std::string group;
    for (const auto& flag : commands.front().flags) {
        if (flag.group != group) {
            group = flag.group;
            page += fmt::format(".SS {}\n", group);
        }
        page += roff_entry(flag);
    }
    page += ".SH COMMANDS\n";
    for (const auto& command : commands.subspan(1)) {
        page += fmt::format(".SS {}\n{}.\n", command.name, in_roff(command.summary));
        for (const auto& flag : command.flags) {
            page += roff_entry(flag);
        }
    }
    return page.append(closing_sections);
}

}  // namespace mcxcl
