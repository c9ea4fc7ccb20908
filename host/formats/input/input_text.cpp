#include "input_text.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <vector>

#include "host_memory.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

constexpr std::uint64_t longest_text = 4 * gibibyte;

/// The insertions, deletions, replacements and swaps of neighbours that turn one word into the other.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector table(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
    for (std::size_t i = 0; i <= from.size(); ++i) {
        for (std::size_t j = 0; j <= to.size(); ++j) {
            auto& cell = table[i][j];
            if (i == 0 || j == 0) {
                cell = i + j;
                continue;
            }
            const std::size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
            cell = std::min({table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + change});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                cell = std::min(cell, table[i - 2][j - 2] + 1);
            }
        }
    }
    return table.back().back();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    constexpr const char* blanks = " \t\r\n";
    text = text.substr(0, text.find_last_not_of(blanks) + 1);
    return text.substr(text.empty() ? 0 : text.find_first_not_of(blanks));
}

std::string plain_name(std::string_view text) {
    return lower_case(trimmed(text));
}

std::optional<double> parse_number(std::string_view text) {
    std::string word(trimmed(text));
    if (word.ends_with("_NaN_") || word.ends_with("_Inf_")) {
        std::erase(word, '_');
    }
    char* end = nullptr;
    const double value = std::strtod(word.c_str(), &end);
    if (word.empty() || end != word.c_str() + word.size()) {
        return std::nullopt;
    }
    return value;
}

double shortest_decimal(float value) {
    const double decimal = parse_number(fmt::format("{}", value)).value_or(value);
    return static_cast<float>(decimal) == value ? decimal : value;  // Rounding twice moves a very few floats.
}

std::optional<std::string_view> near_miss(std::string_view word, std::span<const std::string_view> names) {
    std::optional<std::string_view> nearest;
    std::size_t least = SIZE_MAX;
    for (const auto name : names) {
        // Short names lie close to any short word, so they are given less room.
        const std::size_t room = std::min<std::size_t>(name.size() < 6 ? 1 : 2, name.size() - 1);
        if (word.size() > name.size() + room) {
            continue;
        }
        if (const auto distance = edit_distance(lower_case(word), lower_case(name));
            distance <= room && distance < least) {
            least = distance;
            nearest = name;
        }
    }
    return nearest;
}

std::ifstream open_input(const std::filesystem::path& path) {
    std::error_code ignored;
    const bool is_folder = std::filesystem::is_directory(path, ignored);
    std::ifstream stream(path, std::ios::binary);
    if (!stream || is_folder) {
        throw FileError("cannot read {}: {}", path.string(),
                        std::generic_category().message(is_folder ? EISDIR : errno));
    }
    return stream;
}

std::string read_text(std::istream& stream, std::string_view name) {
    std::string text;
    while (stream) {
        const auto used = text.size();
        if (used >= longest_text) {
            throw InputError("{} passes the limit of {} for text; put large arrays in files of their own", name,
                             readable_bytes(longest_text));
        }
        const auto room = std::max<std::size_t>(used, 64 * kibibyte);
        if (used > 16 * mebibyte) {
            require_host_memory(used + room, name);
        }
        text.resize(used + room);
        stream.read(&text[used], static_cast<std::streamsize>(room));
        text.resize(used + static_cast<std::size_t>(stream.gcount()));
    }
    if (stream.bad()) {
        throw FileError("cannot read {} to its end", name);
    }
    return text;
}

std::string read_text(const std::filesystem::path& path) {
    auto stream = open_input(path);
    return read_text(stream, path.string());
}

}  // namespace mcxcl
