// Arithmetic on counts and bytes that cannot overflow unnoticed.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

namespace mcxcl {

inline constexpr std::uint64_t kibibyte = 1024;
inline constexpr std::uint64_t mebibyte = 1024 * kibibyte;
inline constexpr std::uint64_t gibibyte = 1024 * mebibyte;

/// These throw MemoryError if the result does not fit 64 bits.
std::uint64_t checked_product(std::initializer_list<std::uint64_t> factors);
std::uint64_t checked_sum(std::initializer_list<std::uint64_t> terms);

constexpr std::uint64_t divide_up(std::uint64_t count, std::uint64_t divisor) {
    return count / divisor + (count % divisor == 0 ? 0 : 1);
}

/// "512 B", "64 KiB", "1.5 GiB".
std::string readable_bytes(std::uint64_t bytes);

}  // namespace mcxcl
