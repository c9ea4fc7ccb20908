#include "squares.hpp"

#include <algorithm>

#include "arena.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

/// Keeps a launch near 0.1 s on two cores, and far under any watchdog on a GPU.
constexpr std::uint64_t numbers_per_launch = std::uint64_t{1} << 27;

std::uint64_t power_of_ten(std::uint64_t exponent) {
    return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1);
}

/// Newton's iteration doubles the number of right bits, and an odd number is its own inverse to three.
std::uint64_t inverse_modulo_two_to_64(std::uint64_t odd) {
    auto inverse = odd;
    while (inverse * odd != 1) {
        inverse *= 2 - inverse * odd;
    }
    return inverse;
}

std::vector<std::uint32_t> search_on_device(Context& context, Kernel& kernel, const SquaresJob& job) {
    constexpr std::uint64_t numbers_per_item = 64;
    const auto plan = plan_squares(context, job).chunk;
    const auto nines = power_of_ten(job.digits) - 1;
    Arena arena(context, plan.device_bytes);
    std::vector<std::uint32_t> roots;
    auto stretch = plan.shape[0];
    for (std::uint64_t first = 1; first < job.limit;) {
        const auto range = share_range(context, kernel, std::min(stretch, job.limit - first), numbers_per_item);
        kernel.launch(range.size, arena.buffer(), static_cast<std::uint32_t>(first), range.count, range.slab, nines,
                      inverse_modulo_two_to_64(nines), UINT64_MAX / nines);
        const auto known = roots.size();
        if (arena.drain([&](auto found) { roots.insert(roots.end(), found.begin(), found.end()); }) == 0) {
            first += range.count;
            stretch = std::min(2 * stretch, plan.shape[0]);
        } else if (range.count > 1) {
            // Some matches found no room, and the device does not say which: search less at a time.
            roots.resize(known);
            stretch = range.count / 2;
        } else {
            throw WrongResult("squares: an empty arena refused the only match, {}", first);
        }
    }
    return roots;
}

}  // namespace

WorkloadPlan plan_squares(const Context& context, const SquaresJob& job) {
    const auto limits = context.limits();
    const auto arena_bytes = std::clamp(limits.buffer_bytes, Arena::header_bytes + sizeof(std::uint32_t), 4 * kibibyte);
    const ChunkJob numbers{.axes = {Axis{std::max<std::uint64_t>(job.limit, 1) - 1}},
                           .buffers = {ChunkBuffer{0, 1, numbers_per_launch}},
                           .fixed_buffers = {arena_bytes}};
    return {plan_chunks(limits, numbers), arena_bytes};
}

std::vector<SplitSquare> find_squares(Context& context, const SquaresJob& job) {
    Kernel kernel(context, {.files = {"arena.cl", "workloads/share.cl", "workloads/squares.cl"}}, "find_squares");
    std::vector<std::uint32_t> roots;
    context.retry_smaller([&] { roots = search_on_device(context, kernel, job); });
    std::sort(roots.begin(), roots.end());

    const auto divisor = power_of_ten(job.digits);
    std::vector<SplitSquare> matches;
    for (const std::uint64_t root : roots) {
        matches.push_back({root * root / divisor, root * root % divisor});
        if (matches.back().root() != root) {
            throw WrongResult("squares: the device reported {}, but the parts of its square sum to {}", root,
                              matches.back().root());
        }
    }
    return matches;
}

}  // namespace mcxcl
