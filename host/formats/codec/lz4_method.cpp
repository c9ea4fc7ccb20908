// LZ4, as a frame of independent blocks or as one bare block.
#include <lz4.h>
#include <lz4frame.h>
#include <lz4hc.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>

#include "compression.hpp"
#include "error.hpp"
#include "methods.hpp"
#include "pieces.hpp"

namespace mcxcl {

namespace {

constexpr std::array<std::uint8_t, 4> frame_magic{0x04, 0x22, 0x4D, 0x18};

template <int (*Compress)(const char*, char*, int, int, int), int Level>
void compress_lz4_piece(Piece& piece) {
    const auto size = static_cast<int>(piece.raw.size());
    piece.encoded.resize(LZ4_compressBound(size));
    piece.encoded.resize(Compress(reinterpret_cast<const char*>(piece.raw.data()),
                                  reinterpret_cast<char*>(piece.encoded.data()), size, LZ4_compressBound(size), Level));
}

/// A block is a list of sequences, each some literal bytes and then a match. Only the last has no match.
struct Sequence {
    /// A length of 15 in the token goes on in further bytes.
    static constexpr std::size_t long_length = 15;

    std::size_t match_code = 0;
    Bytes literals;
    Bytes match;  ///< its offset and further length bytes

    /// Takes the first sequence off a block that the library made.
    static Sequence take(Bytes& block) {
        std::size_t position = 1;
        const auto whole_length = [&](std::size_t length) {
            for (bool more = length == long_length; more; more = block[position++] == std::byte{255}) {
                length += std::to_integer<std::size_t>(block[position]);
            }
            return length;
        };
        const auto token = std::to_integer<std::size_t>(block[0]);
        const auto count = whole_length(token >> 4);
        Sequence sequence{token & long_length, block.subspan(position, count)};
        const auto match_start = position += count;
        if (position < block.size()) {
            position += sizeof(std::uint16_t);
            whole_length(sequence.match_code);
        }
        sequence.match = block.subspan(match_start, position - match_start);
        block = block.subspan(position);
        return sequence;
    }

    void write(const ByteSink& sink) const {
        std::vector<std::byte> head{static_cast<std::byte>(std::min(literals.size(), long_length) << 4 | match_code)};
        if (literals.size() >= long_length) {
            head.resize(1 + (literals.size() - long_length) / 255, std::byte{255});
            head.push_back(static_cast<std::byte>((literals.size() - long_length) % 255));
        }
        sink(head);
        sink(literals);
        sink(match);
    }
};

void decompress_lz4_frame(Bytes input, std::span<std::byte> output) {
    LZ4F_dctx* context = nullptr;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)) != 0) {
        throw std::bad_alloc();
    }
    const std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> release(context,
                                                                                       LZ4F_freeDecompressionContext);
    run_decoder(input, output, [context](Bytes from, std::span<std::byte> to) {
        CoderStep step{from.size(), to.size()};
        const auto status = LZ4F_decompress(context, to.data(), &step.written, from.data(), &step.read, nullptr);
        step.ended = status == 0;
        step.damaged = LZ4F_isError(status) != 0;
        return step;
    });
}

}  // namespace

void compress_lz4_frame(const ByteSource& source, const ByteSink& sink) {
    static_assert(piece_bytes == 256 * kibibyte);
    constexpr std::array<std::uint8_t, 3> independent_blocks_of_256_kib{0x60, 0x50, 0xFB};
    constexpr std::uint32_t stored_flag = 1U << 31;
    sink(bytes_of(frame_magic));
    sink(bytes_of(independent_blocks_of_256_kib));
    for_each_piece(source, compress_lz4_piece<LZ4_compress_fast, 1>, [&](const Piece& piece) {
        const bool stored = piece.encoded.size() >= piece.raw.size();
        const Bytes block = stored ? piece.raw : piece.encoded;
        sink(bytes_of(static_cast<std::uint32_t>(block.size()) | (stored ? stored_flag : 0)));
        sink(block);
    });
    sink(bytes_of(std::uint32_t{0}));
}

/// The pieces' blocks become one when the literals that end each are put before those that start the next.
void compress_lz4_block(const ByteSource& source, const ByteSink& sink) {
    std::vector<std::byte> literals;
    for_each_piece(source, compress_lz4_piece<LZ4_compress_HC, LZ4HC_CLEVEL_MIN>, [&](const Piece& piece) {
        Bytes rest = piece.encoded;
        Sequence sequence = Sequence::take(rest);
        literals.insert(literals.end(), sequence.literals.begin(), sequence.literals.end());
        if (rest.empty()) {
            return;
        }
        Sequence{sequence.match_code, literals, sequence.match}.write(sink);
        const Bytes middle = rest;
        std::size_t last_bytes = 0;
        while (!rest.empty()) {
            last_bytes = rest.size();
            sequence = Sequence::take(rest);
        }
        sink(middle.first(middle.size() - last_bytes));
        literals.assign(sequence.literals.begin(), sequence.literals.end());
    });
    Sequence{.literals = literals}.write(sink);
}

void decompress_lz4(Bytes input, std::span<std::byte> output) {
    // No bare block starts like a frame, for that would be a match with nothing before it.
    if (std::ranges::equal(input.first(std::min(input.size(), frame_magic.size())), bytes_of(frame_magic))) {
        decompress_lz4_frame(input, output);
        return;
    }
    check_compressible(Compression::lz4hc, std::max(input.size(), output.size()));
    const int decoded =
        LZ4_decompress_safe(reinterpret_cast<const char*>(input.data()), reinterpret_cast<char*>(output.data()),
                            static_cast<int>(input.size()), static_cast<int>(output.size()));
    if (decoded < 0) {
        throw InputError(
            "the data are damaged, or decode to more than the {} bytes that the declared size and type need",
            output.size());
    }
    check_decoded_size(decoded, output.size());
}

}  // namespace mcxcl
