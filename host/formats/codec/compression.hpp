// The compressions that JData's `_ArrayZipType_` can name.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "byte_stream.hpp"

namespace mcxcl {

/// In the order of MCX's `-Z` numbers. `base64` leaves the bytes as they are. Tools disagree on LZ4: `lz4` is written
/// as a frame, which Python's jdata reads, and `lz4hc` as a bare block, which MCX reads. Either name reads both.
enum class Compression : std::uint8_t { zlib, gzip, base64, lzip, lzma, lz4, lz4hc };

inline constexpr std::array<std::string_view, 7> compression_names{"zlib", "gzip", "base64", "lzip",
                                                                   "lzma", "lz4",  "lz4hc"};

/// Throws InputError if the method's readers cannot take an array of this size.
void check_compressible(Compression method, std::uint64_t bytes);

/// Passes one stream to `sink`, in order. The stream does not depend on the number of cores that make it.
void compress(Compression method, const ByteSource& source, const ByteSink& sink);

/// Fills `output` exactly, and never decodes further. Throws InputError if the data are damaged or decode to
/// another size; the message names no place, so the caller adds it.
void decompress(Compression method, Bytes input, std::span<std::byte> output);

/// No valid stream of `input_bytes` decodes to more than this. Check a declared size with it before allocating.
std::uint64_t largest_decompressed_size(Compression method, std::uint64_t input_bytes);

}  // namespace mcxcl
