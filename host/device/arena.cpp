#include "arena.hpp"

#include <algorithm>
#include <cstring>

#include "sizes.hpp"

namespace mcxcl {

namespace {

/// The start of the struct Arena of cl/arena.cl.
struct ArenaCounters {
    std::uint32_t capacity;
    std::uint32_t claimed;
    std::uint32_t end;
    std::uint32_t refusals;
};

constexpr std::uint64_t word_bytes = sizeof(std::uint32_t);

/// On a graphics card this much comes along with the counters, so that a small drain takes one round trip.
constexpr std::uint64_t first_look_bytes = 64 * kibibyte;

std::span<const std::uint32_t> as_words(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const std::uint32_t*>(bytes.data()), bytes.size() / word_bytes};
}

}  // namespace

Arena::Arena(Context& context, std::uint64_t bytes)
    : buffer_(context, "the arena", std::clamp(bytes, header_bytes, most_bytes) / word_bytes, word_bytes),
      first_look_(context.device().shares_host_memory ? buffer_.bytes() : std::min(buffer_.bytes(), first_look_bytes)) {
    reset();
}

std::uint64_t Arena::capacity_words() const {
    return (buffer_.bytes() - header_bytes) / word_bytes;
}

void Arena::reset() {
    const auto capacity = static_cast<std::uint32_t>(capacity_words());
    const ArenaCounters empty{capacity, 0, capacity, 0};
    // Unlike a write, a fill takes its own copy of the bytes, so the host need not wait for it.
    buffer_.fill(std::as_bytes(std::span(&empty, 1)), sizeof empty);
}

std::uint64_t Arena::drain(const Use& use) {
    return drain(use, [&](std::uint64_t bytes) {
        buffer_.inspect(
            bytes, [&](std::span<const std::byte> used) { use(as_words(used)); }, header_bytes);
    });
}

std::uint64_t Arena::drain_into(std::vector<std::uint32_t>& words) {
    return drain([&](std::span<const std::uint32_t> used) { words.assign(used.begin(), used.end()); },
                 [&](std::uint64_t bytes) {
                     words.resize(bytes / word_bytes);
                     buffer_.read(words, header_bytes);
                 });
}

std::uint64_t Arena::drain(const Use& use, const std::function<void(std::uint64_t)>& fetch) {
    ArenaCounters counters{};
    std::uint64_t used_bytes = 0;
    buffer_.inspect(first_look_, [&](std::span<const std::byte> bytes) {
        std::memcpy(&counters, bytes.data(), sizeof counters);
        used_bytes = std::min(counters.claimed, counters.end) * word_bytes;
        if (header_bytes + used_bytes <= first_look_) {
            use(as_words(bytes.subspan(header_bytes, used_bytes)));
        }
    });
    if (header_bytes + used_bytes > first_look_) {
        fetch(used_bytes);
    }
    if (counters.claimed > 0 || counters.refusals > 0) {
        reset();
    }
    return counters.refusals;
}

}  // namespace mcxcl
