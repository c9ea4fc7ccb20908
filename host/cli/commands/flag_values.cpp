#include "flag_values.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "error.hpp"

namespace mcxcl {

namespace {

template <typename Integer>
std::optional<Integer> whole_text_as(std::string_view text) {
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    Integer value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// Moves the decimal point in the text itself, since a double would round a count above 2^53.
std::optional<std::uint64_t> exact_count(std::string digits) {
    std::int64_t shift = 0;
    if (const auto mark = digits.find('e'); mark != std::string::npos) {
        const auto exponent = whole_text_as<std::int16_t>(std::string_view(digits).substr(mark + 1));
        if (!exponent) {
            return std::nullopt;
        }
        shift = *exponent;
        digits.erase(mark);
    }
    if (const auto point = digits.find('.'); point != std::string::npos) {
        digits.erase(point, 1);
        shift -= static_cast<std::int64_t>(digits.size() - point);
    }
    for (; shift < 0 && digits.size() > 1 && digits.back() == '0'; ++shift) {
        digits.pop_back();
    }
    if (shift < 0 || digits.empty()) {
        return std::nullopt;
    }
    return whole_text_as<std::uint64_t>(digits.append(static_cast<std::size_t>(shift), '0'));
}

template <typename Integer>
InputError not_whole(std::string_view flag, std::string_view text, Integer least, Integer most) {
    return InputError("{}: '{}' is not a whole number from {} to {}", flag, text, least, most);
}

std::optional<double> unit_bytes(std::string_view unit) {
    if (unit.empty() || unit == "b") {
        return 1;
    }
    const auto prefix = std::string_view("kmgtpe").find(unit.front());
    const auto rest = unit.substr(1);
    if (prefix == std::string_view::npos || !(rest.empty() || rest == "i" || rest == "ib" || rest == "b")) {
        return std::nullopt;
    }
    return std::pow(rest == "b" ? 1000.0 : 1024.0, prefix + 1);
}

}  // namespace

std::uint64_t parse_count(std::string_view flag, std::string_view text, std::uint64_t least, std::uint64_t most) {
    const auto count = exact_count(lower_case(text));
    if (!count || *count < least || *count > most) {
        throw not_whole(flag, text, least, most);
    }
    return *count;
}

std::int64_t parse_integer(std::string_view flag, std::string_view text, std::int64_t least, std::int64_t most) {
    const bool is_negative = text.starts_with('-');
    const auto size = exact_count(lower_case(text.substr(is_negative ? 1 : 0)));
    if (!size || *size > (is_negative ? 0 - static_cast<std::uint64_t>(least) : static_cast<std::uint64_t>(most))) {
        throw not_whole(flag, text, least, most);
    }
    return static_cast<std::int64_t>(is_negative ? 0 - *size : *size);
}

std::uint64_t parse_size(std::string_view flag, std::string_view text) {
    const auto lower = lower_case(text);
    char* end = nullptr;
    const double number = std::strtod(lower.c_str(), &end);
    std::string_view rest = end;
    rest.remove_prefix(rest.starts_with(' ') ? 1 : 0);
    const double bytes = number * unit_bytes(rest).value_or(0);
    if (!(bytes >= 1 && bytes < 0x1p64)) {
        throw InputError("{}: '{}' is not a size from 1 byte to under 16 EiB, such as 4096, 64KiB or 1.5GiB", flag,
                         text);
    }
    return static_cast<std::uint64_t>(bytes);
}

}  // namespace mcxcl
