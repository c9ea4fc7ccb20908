// Base64 of RFC 4648.
#pragma once

#include <cstddef>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "byte_stream.hpp"

namespace mcxcl {

/// One unbroken line, padded.
std::string encode_base64(Bytes bytes);

/// Encodes bytes that arrive in pieces as one line.
class Base64Writer {
public:
    explicit Base64Writer(std::ostream& stream) : stream_(stream) {}

    void write(Bytes bytes);
    void finish();

private:
    std::ostream& stream_;
    std::vector<std::byte> waiting_;  ///< too few to make a group of four characters
    std::string text_;                ///< kept, since the other cores wait while a piece is written
};

/// Skips white space, and needs no padding. Throws InputError, without a place, for any other character.
std::vector<std::byte> decode_base64(std::string_view text);

}  // namespace mcxcl
