#include "chunk_plan.hpp"

#include <algorithm>

#include "sizes.hpp"

namespace mcxcl {

namespace {

using Shape = std::vector<std::uint64_t>;

// Sums and products stop at this value, which stands for "more than any limit".
constexpr std::uint64_t too_large = UINT64_MAX;

std::uint64_t saturating_sum(std::uint64_t left, std::uint64_t right) {
    return right > too_large - left ? too_large : left + right;
}

std::uint64_t saturating_product(std::uint64_t left, std::uint64_t right) {
    return right != 0 && left > too_large / right ? too_large : left * right;
}

struct Footprint {
    std::uint64_t total_bytes = 0;
    std::uint64_t largest_bytes = 0;
    bool indexable = true;

    void add(std::uint64_t bytes) {
        total_bytes = saturating_sum(total_bytes, bytes);
        largest_bytes = std::max(largest_bytes, bytes);
    }
    [[nodiscard]] bool fits(const MemoryLimits& limits) const {
        return indexable && total_bytes < too_large && total_bytes <= limits.total_bytes &&
               largest_bytes <= limits.buffer_bytes;
    }
};

Footprint footprint(const ChunkJob& job, const Shape& shape) {
    Footprint result;
    for (const auto bytes : job.fixed_buffers) {
        result.add(bytes);
    }
    for (const auto& buffer : job.buffers) {
        std::uint64_t cells = 1;
        for (std::size_t axis = 0; axis < buffer.axes; ++axis) {
            const auto [length, padding, multiple] = job.axes.at(axis);
            cells =
                saturating_product(cells, saturating_sum(shape.at(axis), padding + multiple - 1) / multiple * multiple);
        }
        result.indexable = result.indexable && cells <= buffer.most_cells;
        result.add(saturating_product(cells, buffer.cell_bytes));
    }
    return result;
}

/// The largest value from `low` to `high` that passes a test which `low` passes and which, once failed, stays failed.
template <typename Test>
std::uint64_t largest_passing(std::uint64_t low, std::uint64_t high, const Test& passes) {
    while (low < high) {
        const auto middle = high - (high - low) / 2;
        if (passes(middle)) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

Shape even_shape(const ChunkJob& job, std::uint64_t edge) {
    Shape shape;
    for (const auto& axis : job.axes) {
        shape.push_back(std::max<std::uint64_t>(std::min(axis.length, edge), 1));
    }
    return shape;
}

void require_one_cell(const MemoryLimits& limits, const ChunkJob& job) {
    const auto least = footprint(job, even_shape(job, 1));
    if (!least.indexable) {
        throw MemoryError("even the smallest chunk has more cells than its kernel can index");
    }
    if (least.largest_bytes > limits.buffer_bytes && limits.buffer_bytes < limits.total_bytes) {
        throw MemoryError(
            "even the smallest chunk does not fit one buffer of the device (see --max-alloc): "
            "{} bytes are needed and {} bytes are available",
            least.largest_bytes, limits.buffer_bytes);
    }
    if (!least.fits(limits)) {
        throw MemoryError(
            "even the smallest chunk does not fit the device's memory (see --max-memory): "
            "{} bytes are needed and {} bytes are available",
            least.total_bytes, limits.total_bytes);
    }
}

}  // namespace

ChunkPlan plan_chunks(const MemoryLimits& limits, const ChunkJob& job) {
    require_one_cell(limits, job);
    const auto fits = [&](const Shape& shape) { return footprint(job, shape).fits(limits); };
    const auto edge = largest_passing(1, too_large, [&](auto length) { return fits(even_shape(job, length)); });

    ChunkPlan plan{.shape = even_shape(job, edge)};
    for (std::size_t axis = 0; axis < job.axes.size(); ++axis) {
        auto trial = plan.shape;
        plan.shape[axis] = largest_passing(plan.shape[axis], job.axes[axis].length, [&](auto length) {
            trial[axis] = length;
            return fits(trial);
        });
        plan.chunks = checked_product({plan.chunks, divide_up(job.axes[axis].length, plan.shape[axis])});
    }
    const auto needed = footprint(job, plan.shape);
    plan.device_bytes = needed.total_bytes;
    plan.largest_buffer_bytes = needed.largest_bytes;
    return plan;
}

}  // namespace mcxcl
