// Reading Binary JData (Draft 2), the serial form of .bnii and .jdb files.
#pragma once

#include <bit>
#include <nlohmann/json_fwd.hpp>

#include "byte_stream.hpp"

namespace mcxcl {

/// The tree that the text form would give, except for typed arrays under two keys, which become binary values:
/// `_ArrayZipData_` holds the compressed bytes, and `_ArrayData_` the little-endian elements. The subtype is the
/// elements' BJData marker: 'U' uint8, 'i' int8, 'u' uint16, 'I' int16, 'm' uint32, 'l' int32, 'M' uint64,
/// 'L' int64, 'd' float, 'D' double. A typed array with several dimensions becomes the JData array object that
/// means the same. Throws InputError, without the file's name.
/// MCX-CL writes single numbers and lists of them big-endian, as UBJSON does, but not the elements of binary values.
nlohmann::json parse_bjdata(Bytes bytes, std::endian order = std::endian::little);

}  // namespace mcxcl
