#include "compression.hpp"

#include <lz4.h>

#include <algorithm>

#include "error.hpp"
#include "methods.hpp"
#include "pieces.hpp"

namespace mcxcl {

namespace {

void pass_through(const ByteSource& source, const ByteSink& sink) {
    for_each_piece(source, {}, [&](const Piece& piece) { sink(piece.raw); });
}

void copy_exactly(Bytes input, std::span<std::byte> output) {
    check_decoded_size(input.size(), output.size());
    std::ranges::copy(input, output.begin());
}

struct Method {
    void (*compress)(const ByteSource&, const ByteSink&);
    void (*decompress)(Bytes, std::span<std::byte>);
    std::uint64_t highest_ratio;
};

const Method& method_of(Compression method) {
    static constexpr std::array<Method, compression_names.size()> methods{{
        {compress_zlib, decompress_deflate, 1032},
        {compress_gzip, decompress_deflate, 1032},
        {pass_through, copy_exactly, 1},
        {compress_lzip, decompress_lzip, 7200},
        {compress_lzma, decompress_lzma, 7200},
        {compress_lz4_frame, decompress_lz4, 255},
        {compress_lz4_block, decompress_lz4, 255},
    }};
    return methods.at(static_cast<std::size_t>(method));
}

}  // namespace

void check_compressible(Compression method, std::uint64_t bytes) {
    if (method == Compression::lz4hc && bytes > LZ4_MAX_INPUT_SIZE) {
        throw InputError("lz4hc holds at most {} bytes in one array, and this one has {}; use -Z zlib or -Z lz4",
                         LZ4_MAX_INPUT_SIZE, bytes);
    }
}

void compress(Compression method, const ByteSource& source, const ByteSink& sink) {
    check_compressible(method, source.size);
    method_of(method).compress(source, sink);
}

void decompress(Compression method, Bytes input, std::span<std::byte> output) {
    method_of(method).decompress(input, output);
}

std::uint64_t largest_decompressed_size(Compression method, std::uint64_t input_bytes) {
    return checked_product({input_bytes, method_of(method).highest_ratio});
}

void check_decoded_size(std::uint64_t decoded, std::uint64_t declared) {
    if (decoded != declared) {
        throw InputError("the data decode to {} bytes, but the declared size and type need {}", decoded, declared);
    }
}

void run_decoder(Bytes input, std::span<std::byte> output,
                 const std::function<CoderStep(Bytes, std::span<std::byte>)>& step) {
    std::size_t filled = 0;
    // Once the output is full, one spare byte shows whether the stream goes on.
    std::array<std::byte, 1> spare{};
    for (CoderStep last; !last.ended;) {
        last = step(input, filled < output.size() ? output.subspan(filled) : std::span<std::byte>(spare));
        input = input.subspan(last.read);
        filled += last.written;
        if (filled > output.size()) {
            throw InputError("the data decode to more than the {} bytes that the declared size and type need",
                             output.size());
        }
        if (last.damaged) {
            throw InputError("the compressed data are damaged, or are not of the declared kind");
        }
        if (!last.ended && last.read == 0 && last.written == 0) {
            throw InputError("the compressed data are cut short, after {} of {} bytes", filled, output.size());
        }
    }
    check_decoded_size(filled, output.size());
}

}  // namespace mcxcl
