#include "byte_stream.hpp"

#include <algorithm>

#include "pieces.hpp"

namespace mcxcl {

ByteSource source_of(Bytes bytes) {
    return {bytes.size(), [bytes](std::uint64_t offset, std::span<std::byte> piece) {
                std::ranges::copy(bytes.subspan(offset, piece.size()), piece.begin());
            }};
}

void write_source(std::ostream& stream, const ByteSource& source) {
    const bool can_seek = stream.tellp() != std::streampos(-1);
    std::streamoff hole = 0;
    // Writing the hole's last byte gives the file its length, even if nothing follows.
    const auto close_hole = [&] {
        if (hole > 0) {
            stream.seekp(hole - 1, std::ios::cur).put('\0');
            hole = 0;
        }
    };
    for_each_piece(source, {}, [&](const Piece& piece) {
        if (piece.known_zero && can_seek) {
            hole += std::ssize(piece.raw);
            return;
        }
        close_hole();
        write_bytes(stream, piece.raw);
    });
    close_hole();
}

}  // namespace mcxcl
