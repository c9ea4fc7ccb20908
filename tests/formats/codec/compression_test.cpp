#include "compression.hpp"

#include <algorithm>
#include <atomic>
#include <random>
#include <sstream>
#include <vector>

#include "base64.hpp"
#include "error.hpp"
#include "pieces.hpp"
#include "testing.hpp"

namespace mcxcl {
namespace {

using ByteVector = std::vector<std::byte>;

/// Runs of zeros, of noise and of one repeated byte, some shorter and some longer than a piece.
ByteVector mixed_bytes(std::size_t size, std::mt19937& random) {
    ByteVector bytes;
    while (bytes.size() < size) {
        const auto kind = random() % 3;
        const auto length = random() % (std::size_t{1} << random() % 21);
        for (std::size_t count = 0; count <= length; ++count) {
            bytes.push_back(static_cast<std::byte>(kind == 2 ? random() : kind * length));
        }
    }
    bytes.resize(size);
    return bytes;
}

ByteSource source_that_knows_zeros(Bytes bytes) {
    auto source = source_of(bytes);
    source.is_zero = [bytes](std::uint64_t offset, std::uint64_t count) {
        return std::ranges::all_of(bytes.subspan(offset, count), [](std::byte byte) { return byte == std::byte{}; });
    };
    return source;
}

ByteVector compressed(Compression method, const ByteSource& source) {
    ByteVector stream;
    compress(method, source, [&](Bytes bytes) { stream.insert(stream.end(), bytes.begin(), bytes.end()); });
    return stream;
}

ByteVector decompressed(Compression method, Bytes stream, std::size_t size) {
    ByteVector bytes(size);
    decompress(method, stream, bytes);
    return bytes;
}

Compression each_method() {
    return static_cast<Compression>(GENERATE(range(std::size_t{0}, compression_names.size())));
}

TEST_CASE("Any bytes survive each compression, and the stream follows from the bytes alone") {
    const auto method = each_method();
    std::mt19937 random(1);
    const std::vector<std::size_t> sizes{0, 1, 13, piece_bytes - 1, piece_bytes, piece_bytes + 3, 6 * piece_bytes};
    for (const auto size : sizes) {
        CAPTURE(method, size);
        const auto bytes = mixed_bytes(size, random);
        const auto stream = compressed(method, source_of(bytes));
        CHECK((decompressed(method, stream, size) == bytes));
        CHECK((compressed(method, source_that_knows_zeros(bytes)) == stream));
    }
}

TEST_CASE("Noise, which cannot be compressed, survives too") {
    const auto method = each_method();
    std::mt19937 random(2);
    ByteVector bytes(2 * piece_bytes + 100);
    std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random()); });
    CHECK((decompressed(method, compressed(method, source_of(bytes)), bytes.size()) == bytes));
}

TEST_CASE("Zeros stay within the stated bound on the decompressed size") {
    const auto method = each_method();
    const ByteVector zeros(8 * mebibyte);
    const auto stream = compressed(method, source_that_knows_zeros(zeros));
    CHECK(largest_decompressed_size(method, stream.size()) >= zeros.size());
    CHECK((decompressed(method, stream, zeros.size()) == zeros));
}

TEST_CASE("Data of the wrong size, cut short or damaged are refused") {
    const auto method = each_method();
    CAPTURE(method);
    std::mt19937 random(3);
    const auto bytes = mixed_bytes(5000, random);
    auto stream = compressed(method, source_of(bytes));
    CHECK_THROWS_WITH(decompressed(method, stream, 5001), mentions("decode to 5000 bytes") && mentions("5001"));
    CHECK_THROWS_WITH(decompressed(method, stream, 4999), mentions("4999"));
    CHECK_THROWS_AS(decompressed(method, stream, 0), InputError);
    for (const auto kept : {std::size_t{0}, stream.size() / 2, stream.size() - 1}) {
        CHECK_THROWS_AS(decompressed(method, std::span(stream).first(kept), 5000), InputError);
    }
    if (method == Compression::zlib || method == Compression::gzip || method == Compression::lzip) {
        stream[stream.size() / 2] ^= std::byte{4};
        CHECK_THROWS_AS(decompressed(method, stream, 5000), InputError);
    }
}

TEST_CASE("Members of gzip and lzip that follow each other are one array") {
    const auto method = GENERATE(Compression::gzip, Compression::lzip);
    const auto member = compressed(method, source_of(ByteVector(100, std::byte{7})));
    auto stream = member;
    stream.insert(stream.end(), member.begin(), member.end());
    CHECK(decompressed(method, stream, 200) == ByteVector(200, std::byte{7}));
}

TEST_CASE("Known zeros are never read, even past 2^32 values") {
    std::atomic<int> reads = 0;
    const ByteSource source{17 * gibibyte,
                            [&](std::uint64_t, std::span<std::byte> piece) {
                                ++reads;
                                std::ranges::fill(piece, std::byte{});
                            },
                            [](std::uint64_t, std::uint64_t) { return true; }};
    const auto stream = compressed(Compression::zlib, source);
    CHECK(reads <= 1);
    // The Adler-32 of n zeros is 65536 (n mod 65521) + 1.
    const auto high = source.size % 65521;
    CHECK(ByteVector(stream.end() - 4, stream.end()) ==
          ByteVector{static_cast<std::byte>(high >> 8), static_cast<std::byte>(high), std::byte{0}, std::byte{1}});
    CHECK_THROWS_WITH(compressed(Compression::lz4hc, source), mentions("-Z zlib"));
}

TEST_CASE("A sink that fails stops all workers") {
    const ByteVector bytes(20 * piece_bytes);
    int calls = 0;
    const auto sink = [&](Bytes) {
        if (++calls == 3) {
            throw FileError("full");
        }
    };
    CHECK_THROWS_AS(compress(Compression::zlib, source_of(bytes), sink), FileError);
    CHECK(calls == 3);
}

TEST_CASE("Base64 agrees with RFC 4648 and forgives layout") {
    const std::string_view word = "foobar";
    const std::array<std::string, 7> encodings{"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    for (std::size_t size = 0; size < encodings.size(); ++size) {
        const Bytes bytes = std::as_bytes(std::span(word.data(), size));
        CHECK(encode_base64(bytes) == encodings[size]);
        CHECK(std::ranges::equal(decode_base64(encodings[size]), bytes));
    }
    CHECK(decode_base64(" Zm9\r\nvY\tg\n") == decode_base64("Zm9vYg=="));
    for (const auto* text : {"Zm9v!A==", "Z", "Zm9vY", "====", "Zg==Zg==", "Zm\xC3\xA9"}) {
        CAPTURE(text);
        CHECK_THROWS_AS(decode_base64(text), InputError);
    }
}

TEST_CASE("Base64 written in pieces is that of the whole") {
    std::mt19937 random(4);
    ByteVector bytes(1000);
    std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random()); });
    std::ostringstream text;
    Base64Writer writer(text);
    for (Bytes rest = bytes; !rest.empty();) {
        const auto count = std::min<std::size_t>(rest.size(), random() % 9);
        writer.write(rest.first(count));
        rest = rest.subspan(count);
    }
    writer.finish();
    CHECK(text.str() == encode_base64(bytes));
}

}  // namespace
}  // namespace mcxcl
