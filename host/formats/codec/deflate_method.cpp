// zlib and gzip streams. Each piece is deflated alone and ends on a byte, so the pieces join into one stream.
#define ZLIB_CONST
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <stdexcept>

#include "methods.hpp"
#include "pieces.hpp"

namespace mcxcl {

namespace {

/// On fields of floats, ISA-L is eight times as fast as zlib's level 1, for 1 % more bytes. Its levels 1 and 2 are
/// faster still, but in version 2.30 their output depends on the address of the stream, which varies between runs.
void deflate_piece(Piece& piece) {
    const auto stream = std::make_unique<isal_zstream>();
    std::vector<std::uint8_t> workspace(ISAL_DEF_LVL3_DEFAULT);
    piece.encoded.resize(piece.raw.size() + kibibyte);  // room for the headers of stored blocks
    isal_deflate_stateless_init(stream.get());
    stream->level = 3;
    stream->level_buf = workspace.data();
    stream->level_buf_size = static_cast<std::uint32_t>(workspace.size());
    stream->flush = FULL_FLUSH;
    stream->next_in = reinterpret_cast<std::uint8_t*>(piece.raw.data());
    stream->avail_in = static_cast<std::uint32_t>(piece.raw.size());
    stream->next_out = reinterpret_cast<std::uint8_t*>(piece.encoded.data());
    stream->avail_out = static_cast<std::uint32_t>(piece.encoded.size());
    if (isal_deflate_stateless(stream.get()) != COMP_OK) {
        throw std::logic_error("ISA-L refused to deflate a piece");
    }
    piece.encoded.resize(stream->total_out);
}

/// Returns the checksum of all the raw bytes.
template <typename Update, typename Combine>
std::uint32_t deflate_pieces(const ByteSource& source, const ByteSink& sink, std::uint32_t initial, Update update,
                             Combine combine) {
    uLong checksum = initial;
    const auto encode = [&](Piece& piece) {
        piece.checksum = update(initial, reinterpret_cast<const std::uint8_t*>(piece.raw.data()), piece.raw.size());
        deflate_piece(piece);
    };
    for_each_piece(source, encode, [&](const Piece& piece) {
        checksum = combine(checksum, piece.checksum, static_cast<z_off_t>(piece.raw.size()));
        sink(piece.encoded);
    });
    constexpr std::array<std::uint8_t, 2> empty_final_block{3, 0};
    sink(bytes_of(empty_final_block));
    return static_cast<std::uint32_t>(checksum);
}

}  // namespace

void compress_zlib(const ByteSource& source, const ByteSink& sink) {
    constexpr std::array<std::uint8_t, 2> header{0x78, 0x9C};
    sink(bytes_of(header));
    auto big_endian =
        std::bit_cast<std::array<std::byte, 4>>(deflate_pieces(source, sink, 1, isal_adler32, adler32_combine));
    std::ranges::reverse(big_endian);
    sink(big_endian);
}

void compress_gzip(const ByteSource& source, const ByteSink& sink) {
    constexpr std::array<std::uint8_t, 10> header_without_time{0x1F, 0x8B, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 0xFF};
    sink(bytes_of(header_without_time));
    sink(bytes_of(deflate_pieces(source, sink, 0, crc32_gzip_refl, crc32_combine)));
    sink(bytes_of(static_cast<std::uint32_t>(source.size)));
}

void decompress_deflate(Bytes input, std::span<std::byte> output) {
    constexpr int either_header = 32;
    z_stream stream{};
    if (inflateInit2(&stream, MAX_WBITS + either_header) != Z_OK) {
        throw std::bad_alloc();
    }
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> release(&stream, inflateEnd);
    run_decoder(input, output, [&stream](Bytes from, std::span<std::byte> to) {
        const auto offered = static_cast<uInt>(std::min<std::uint64_t>(from.size(), gibibyte));
        const auto room = static_cast<uInt>(std::min<std::uint64_t>(to.size(), gibibyte));
        stream.next_in = reinterpret_cast<const Bytef*>(from.data());
        stream.avail_in = offered;
        stream.next_out = reinterpret_cast<Bytef*>(to.data());
        stream.avail_out = room;
        const int status = inflate(&stream, Z_NO_FLUSH);
        CoderStep step{offered - stream.avail_in, room - stream.avail_out, status == Z_STREAM_END,
                       status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR};
        const bool gzip_member_follows = step.ended && stream.avail_in > 0 && *stream.next_in == 0x1F;
        if (gzip_member_follows) {
            step.ended = false;
            inflateReset(&stream);
        }
        return step;
    });
}

}  // namespace mcxcl
