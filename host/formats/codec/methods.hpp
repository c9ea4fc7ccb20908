// The families of compression behind compression.hpp, one source file each.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "byte_stream.hpp"

namespace mcxcl {

void compress_zlib(const ByteSource& source, const ByteSink& sink);
void compress_gzip(const ByteSource& source, const ByteSink& sink);
void decompress_deflate(Bytes input, std::span<std::byte> output);

void compress_lzma(const ByteSource& source, const ByteSink& sink);
void compress_lzip(const ByteSource& source, const ByteSink& sink);
void decompress_lzma(Bytes input, std::span<std::byte> output);
void decompress_lzip(Bytes input, std::span<std::byte> output);

void compress_lz4_frame(const ByteSource& source, const ByteSink& sink);
void compress_lz4_block(const ByteSource& source, const ByteSink& sink);
void decompress_lz4(Bytes input, std::span<std::byte> output);

struct CoderStep {
    std::size_t read = 0;
    std::size_t written = 0;
    bool ended = false;
    bool damaged = false;
};

/// Steps a streaming decoder until its stream ends, and throws InputError unless that fills `output` exactly.
void run_decoder(Bytes input, std::span<std::byte> output,
                 const std::function<CoderStep(Bytes, std::span<std::byte>)>& step);

void check_decoded_size(std::uint64_t decoded, std::uint64_t declared);

}  // namespace mcxcl
