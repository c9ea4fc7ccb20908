#include "parallel.hpp"

#include "workers.hpp"

namespace mcxcl {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
    Workers().for_each(count, task);
}

}  // namespace mcxcl
