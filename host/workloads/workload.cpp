#include "workload.hpp"

#include <algorithm>

#include "sizes.hpp"

namespace mcxcl {

WorkSize choose_work_size(const Context& context, const Kernel& kernel, std::uint64_t groups, std::uint64_t group) {
    group = std::min(group, kernel.max_group_size());
    const auto threads = context.options().threads.value_or(groups * group);
    while (threads % group != 0) {
        --group;
    }
    return {threads, group};
}

SharedRange share_range(const Context& context, const Kernel& kernel, std::uint64_t count, std::uint64_t per_item) {
    constexpr std::uint64_t gpu_group = 256;
    constexpr std::uint64_t slabs_per_core = 4;
    const auto& device = context.device();
    const auto size = device.is_cpu
                          ? choose_work_size(context, kernel, device.compute_units * slabs_per_core, 1)
                          : choose_work_size(context, kernel, divide_up(count, gpu_group * per_item), gpu_group);
    const auto slab = divide_up(count, size.total) * size.group;
    return {size, static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(slab)};
}

}  // namespace mcxcl
