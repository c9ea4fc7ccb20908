// Base64 of RFC 4648.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "byte_stream.hpp"

namespace mcxcl {

/// One unbroken line, padded.
std::string encode_base64(Bytes bytes);

/// Skips white space, and needs no padding. Throws InputError, without a place, for any other character.
std::vector<std::byte> decode_base64(std::string_view text);

}  // namespace mcxcl
