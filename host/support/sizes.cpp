#include "sizes.hpp"

#include <fmt/format.h>

#include <array>
#include <limits>

#include "error.hpp"

namespace mcxcl {

namespace {
constexpr auto largest_size = std::numeric_limits<std::uint64_t>::max();
}

std::uint64_t checked_product(std::initializer_list<std::uint64_t> factors) {
    std::uint64_t product = 1;
    for (const auto factor : factors) {
        if (factor != 0 && product > largest_size / factor) {
            throw MemoryError("the size {} overflows the limit of 2^64 bytes", fmt::join(factors, " x "));
        }
        product *= factor;
    }
    return product;
}

std::uint64_t checked_sum(std::initializer_list<std::uint64_t> terms) {
    std::uint64_t sum = 0;
    for (const auto term : terms) {
        if (term > largest_size - sum) {
            throw MemoryError("the size {} overflows the limit of 2^64 bytes", fmt::join(terms, " + "));
        }
        sum += term;
    }
    return sum;
}

std::string readable_bytes(std::uint64_t bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    auto value = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; value >= kibibyte; ++unit) {
        value /= kibibyte;
    }
    return fmt::format("{:.4g} {}", value, units.at(unit));
}

}  // namespace mcxcl
