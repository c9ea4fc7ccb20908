// Words, numbers and whole files, as users type and save them.
#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "error.hpp"
#include "letter_case.hpp"

namespace mcxcl {

/// Without the blanks around it.
std::string_view trimmed(std::string_view text);

/// The form in which names are compared: trimmed, and in lower case.
std::string plain_name(std::string_view text);

/// The number in C's spelling, or one of JData's "_NaN_", "_Inf_" and "-_Inf_". Blanks may surround it.
std::optional<double> parse_number(std::string_view text);

/// The shortest decimal that names this float: 0.2 for 0.2F, where a cast gives 0.20000000298.
double shortest_decimal(float value);

/// The name that `word` most probably misspells, if any is that close.
std::optional<std::string_view> near_miss(std::string_view word, std::span<const std::string_view> names);

/// Opens a binary stream. Throws FileError with the system's reason.
std::ifstream open_input(const std::filesystem::path& path);

/// All that is left of a stream, up to the limit for a scene's text.
std::string read_text(std::istream& stream, std::string_view name);
std::string read_text(const std::filesystem::path& path);

/// Returns what `read` does, and puts `place` in front of the message of any InputError.
template <typename Read>
auto at_place(std::string_view place, const Read& read) {
    try {
        return read();
    } catch (const InputError& error) {
        throw InputError("{}: {}", place, error.what());
    }
}

}  // namespace mcxcl
