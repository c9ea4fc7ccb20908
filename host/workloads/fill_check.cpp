#include "fill_check.hpp"

#include <algorithm>
#include <bit>
#include <type_traits>

#include "parallel.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

/// Bits are compared, so that NaN equals itself and zero has a sign.
template <typename Value>
using BitsOf = std::conditional_t<sizeof(Value) == 1, std::uint8_t,
                                  std::conditional_t<sizeof(Value) == 4, std::uint32_t, std::uint64_t>>;

template <typename Value, typename Expected>
void check_block(std::span<const Value> values, std::uint64_t first, const Expected& expected) {
    using Bits = BitsOf<Value>;
    const auto difference = [&](std::size_t index) {
        return static_cast<Bits>(std::bit_cast<Bits>(values[index]) ^ std::bit_cast<Bits>(expected(first + index)));
    };
    // A loop with no exit is one that the compiler turns into vector code.
    Bits differences = 0;
    for (std::size_t index = 0; index < values.size(); ++index) {
        differences |= difference(index);
    }
    for (std::size_t index = 0; differences != 0 && index < values.size(); ++index) {
        if (difference(index) != 0) {
            throw WrongResult("fill: the device made element {} {}, but it should be {}", first + index, values[index],
                              expected(first + index));
        }
    }
}

template <typename Value>
void check_values(Value constant, bool iota, std::uint64_t first, std::span<const std::byte> bytes) {
    constexpr std::uint64_t block_length = 2 * mebibyte / sizeof(Value);
    const std::span values(reinterpret_cast<const Value*>(bytes.data()), bytes.size() / sizeof(Value));
    parallel_for(divide_up(values.size(), block_length), [&](std::size_t number) {
        const auto start = number * block_length;
        const auto block = values.subspan(start, std::min<std::uint64_t>(block_length, values.size() - start));
        if (iota) {
            check_block(block, first + start,
                        [](std::uint64_t index) { return static_cast<Value>(static_cast<std::int64_t>(index)); });
        } else {
            check_block(block, first + start, [=](std::uint64_t) { return constant; });
        }
    });
}

}  // namespace

void check_filled(const FillJob& job, std::uint64_t first, std::span<const std::byte> bytes) {
    std::visit([&](auto constant) { check_values(constant, job.iota, first, bytes); }, job.value);
}

}  // namespace mcxcl
