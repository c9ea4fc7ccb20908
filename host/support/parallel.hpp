#pragma once

#include <cstddef>
#include <functional>

namespace mcxcl {

/// Calls `task` with 0 to count - 1, on all cores and in any order. Rethrows a task's exception.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task);

}  // namespace mcxcl
