// The stand-alone LZMA format and lzip. Their readers expect one unbroken LZMA stream, so one core makes it.
#include <lzma.h>

#include <array>
#include <limits>
#include <new>

#include "methods.hpp"
#include "pieces.hpp"

namespace mcxcl {

namespace {

constexpr std::uint8_t dictionary_bits = 20;
constexpr auto unlimited = std::numeric_limits<std::uint64_t>::max();

class LzmaCoder {
public:
    template <typename Start>
    explicit LzmaCoder(Start start) {
        if (start(&stream_) != LZMA_OK) {
            throw std::bad_alloc();
        }
    }
    LzmaCoder(const LzmaCoder&) = delete;
    LzmaCoder& operator=(const LzmaCoder&) = delete;
    ~LzmaCoder() { lzma_end(&stream_); }

    CoderStep step(Bytes from, std::span<std::byte> to, lzma_action action) {
        stream_.next_in = reinterpret_cast<const std::uint8_t*>(from.data());
        stream_.avail_in = from.size();
        stream_.next_out = reinterpret_cast<std::uint8_t*>(to.data());
        stream_.avail_out = to.size();
        const lzma_ret status = lzma_code(&stream_, action);
        return {from.size() - stream_.avail_in, to.size() - stream_.avail_out, status == LZMA_STREAM_END,
                status != LZMA_OK && status != LZMA_STREAM_END && status != LZMA_BUF_ERROR};
    }

    void decode(Bytes input, std::span<std::byte> output) {
        run_decoder(input, output, [this](Bytes from, std::span<std::byte> to) { return step(from, to, LZMA_FINISH); });
    }

private:
    lzma_stream stream_ = LZMA_STREAM_INIT;
};

struct LzmaTotals {
    std::uint32_t checksum = 0;
    std::uint64_t stream_bytes = 0;
};

/// The bare stream with its end marker, and with the default lc, lp and pb that both headers stand for.
LzmaTotals write_lzma_stream(const ByteSource& source, const ByteSink& sink) {
    lzma_options_lzma options{};
    lzma_lzma_preset(&options, 0);
    options.dict_size = 1U << dictionary_bits;
    const std::array<lzma_filter, 2> filters{{{LZMA_FILTER_LZMA1, &options}, {LZMA_VLI_UNKNOWN, nullptr}}};
    LzmaCoder coder([&](lzma_stream* stream) { return lzma_raw_encoder(stream, filters.data()); });

    LzmaTotals totals;
    std::vector<std::byte> buffer(piece_bytes);
    const auto feed = [&](Bytes bytes, lzma_action action) {
        for (CoderStep last; action == LZMA_FINISH ? !last.ended : !bytes.empty();) {
            last = coder.step(bytes, buffer, action);
            if (last.damaged) {
                throw std::bad_alloc();
            }
            bytes = bytes.subspan(last.read);
            totals.stream_bytes += last.written;
            sink(std::span(buffer).first(last.written));
        }
    };
    for_each_piece(source, {}, [&](const Piece& piece) {
        totals.checksum =
            lzma_crc32(reinterpret_cast<const std::uint8_t*>(piece.raw.data()), piece.raw.size(), totals.checksum);
        feed(piece.raw, LZMA_RUN);
    });
    feed({}, LZMA_FINISH);
    return totals;
}

}  // namespace

void compress_lzma(const ByteSource& source, const ByteSink& sink) {
    constexpr std::uint8_t properties = (LZMA_PB_DEFAULT * 5 + LZMA_LP_DEFAULT) * 9 + LZMA_LC_DEFAULT;
    sink(bytes_of(properties));
    sink(bytes_of(std::uint32_t{1} << dictionary_bits));
    // An unknown size beside the end marker is the one form that every reader takes.
    sink(bytes_of(unlimited));
    write_lzma_stream(source, sink);
}

void compress_lzip(const ByteSource& source, const ByteSink& sink) {
    constexpr std::array<std::uint8_t, 6> header{'L', 'Z', 'I', 'P', 1, dictionary_bits};
    constexpr std::uint64_t trailer_bytes = 20;
    sink(bytes_of(header));
    const auto totals = write_lzma_stream(source, sink);
    sink(bytes_of(totals.checksum));
    sink(bytes_of(source.size));
    sink(bytes_of(header.size() + totals.stream_bytes + trailer_bytes));
}

void decompress_lzma(Bytes input, std::span<std::byte> output) {
    LzmaCoder([](lzma_stream* stream) { return lzma_alone_decoder(stream, unlimited); }).decode(input, output);
}

void decompress_lzip(Bytes input, std::span<std::byte> output) {
    LzmaCoder([](lzma_stream* stream) {
        return lzma_lzip_decoder(stream, unlimited, LZMA_CONCATENATED);
    }).decode(input, output);
}

}  // namespace mcxcl
