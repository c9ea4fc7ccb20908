// Numbers as users type them. A bad one throws InputError, which names `flag` and what is allowed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "letter_case.hpp"

namespace mcxcl {

/// A whole number such as 20000, 2e4 or 2.5e6, exact over all 64 bits.
std::uint64_t parse_count(std::string_view flag, std::string_view text, std::uint64_t least = 0,
                          std::uint64_t most = UINT64_MAX);

/// The same with a sign, for a range that includes zero.
std::int64_t parse_integer(std::string_view flag, std::string_view text, std::int64_t least, std::int64_t most);

/// Bytes, such as 4096, 64KiB or 1.5GiB, in any letter case. K and KiB are 1024 bytes, and KB is 1000.
std::uint64_t parse_size(std::string_view flag, std::string_view text);

}  // namespace mcxcl
