#pragma once

#include "fill.hpp"

namespace mcxcl {

/// Throws WrongResult unless `bytes` are the job's elements from number `first` on.
void check_filled(const FillJob& job, std::uint64_t first, std::span<const std::byte> bytes);

}  // namespace mcxcl
