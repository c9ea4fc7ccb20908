#include "pieces.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "parallel.hpp"

namespace mcxcl {

namespace {

/// Hands out an array's pieces, and lets the workers deliver them in the same order.
class PieceQueue {
public:
    /// Some pieces of zeros, then one that has to be read.
    struct Claim {
        std::uint64_t start = 0;
        std::uint64_t zero_pieces = 0;
        std::uint64_t end = 0;

        [[nodiscard]] std::uint64_t read_start() const { return start + zero_pieces * piece_bytes; }
    };

    explicit PieceQueue(const ByteSource& source) : source_(source) {}

    std::optional<Claim> claim() {
        const std::scoped_lock lock(mutex_);
        if (failed_ || claimed_ == source_.size) {
            return std::nullopt;
        }
        Claim next{.start = claimed_};
        while (source_.is_zero && next.read_start() + piece_bytes < source_.size &&
               source_.is_zero(next.read_start(), piece_bytes)) {
            ++next.zero_pieces;
        }
        claimed_ = next.end = std::min<std::uint64_t>(next.read_start() + piece_bytes, source_.size);
        return next;
    }

    /// False if another worker failed, so that the turn will never come.
    bool wait_for_turn(const Claim& claim) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return failed_ || delivered_ == claim.start; });
        return !failed_;
    }

    void end_turn(const Claim& claim) {
        const std::scoped_lock lock(mutex_);
        delivered_ = claim.end;
        changed_.notify_all();
    }

    void fail() {
        const std::scoped_lock lock(mutex_);
        failed_ = true;
        changed_.notify_all();
    }

private:
    const ByteSource& source_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::uint64_t claimed_ = 0;
    std::uint64_t delivered_ = 0;
    bool failed_ = false;
};

}  // namespace

void for_each_piece(const ByteSource& source, const std::function<void(Piece&)>& encode,
                    const std::function<void(const Piece&)>& consume) {
    Piece zeros{.known_zero = true};
    const auto prepare = [&](Piece& piece) {
        if (encode) {
            encode(piece);
        }
    };
    const auto deliver_zeros = [&] {
        if (zeros.raw.empty()) {
            zeros.raw.resize(piece_bytes);
            prepare(zeros);
        }
        consume(zeros);
    };
    PieceQueue queue(source);
    const auto work = [&] {
        Piece piece;
        while (const auto claim = queue.claim()) {
            piece.raw.resize(claim->end - claim->read_start());
            source.read(claim->read_start(), piece.raw);
            prepare(piece);
            if (!queue.wait_for_turn(*claim)) {
                return;
            }
            for (std::uint64_t count = 0; count < claim->zero_pieces; ++count) {
                deliver_zeros();
            }
            consume(piece);
            queue.end_turn(*claim);
        }
    };
    const auto cores = std::max(1U, std::thread::hardware_concurrency());
    parallel_for(std::min<std::uint64_t>(cores, divide_up(source.size, piece_bytes)), [&](std::size_t /*worker*/) {
        try {
            work();
        } catch (...) {
            queue.fail();
            throw;
        }
    });
}

}  // namespace mcxcl
