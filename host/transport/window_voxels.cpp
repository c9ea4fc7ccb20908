#include "window_voxels.hpp"

#include <algorithm>
#include <limits>

#include "device_scene.hpp"
#include "kernel_source.hpp"
#include "parallel.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

/// Fills a bordered array with value_of(index of the voxel in the whole grid).
template <typename Value, typename ValueOf>
void fill_window(Buffer& buffer, const Extent& grid, const kernel::Window& window, Value border, ValueOf value_of) {
    const auto fill_plane = [&](Value* plane, int z) {
        std::fill_n(plane, window.plane, border);
        const std::size_t width = window.size.x;
        for (int y = 0; y < window.size.y && z >= 0 && z < window.size.z; ++y) {
            const std::uint64_t grid_row = std::uint64_t{grid[1]} * (window.origin.z + z) + window.origin.y + y;
            const std::uint64_t first = grid_row * grid[0] + window.origin.x;
            Value* row = plane + std::size_t{window.row} * (y + 1) + 1;
            const auto read = value_of;  // a copy, which the stores below cannot alias
            for (std::size_t x = 0; x < width; ++x) {
                row[x] = read(first + x);
            }
        }
    };
    if (buffer.bytes() == 0) {
        return;
    }
    buffer.overwrite(buffer.bytes(), [&](std::span<std::byte> bytes) {
        const std::size_t planes = window.size.z + 2;
        const std::size_t planes_per_task = divide_up(4 * mebibyte, window.plane * sizeof(Value));
        parallel_for(divide_up(planes, planes_per_task), [&](std::size_t task) {
            for (auto z = task * planes_per_task; z < std::min(planes, (task + 1) * planes_per_task); ++z) {
                fill_plane(reinterpret_cast<Value*>(bytes.data()) + z * window.plane, static_cast<int>(z) - 1);
            }
        });
    });
}

template <typename Label>
void fill_labels(Buffer& buffer, const Volume& volume, const kernel::Window& window) {
    constexpr Label border = std::numeric_limits<Label>::max();
    constexpr Label mixed = border - 1;
    if (!volume.mixtures.empty() || !volume.splits.empty()) {
        fill_window(buffer, volume.size, window, border, [&volume](std::uint64_t voxel) {
            const bool has_two =
                volume.splits.empty() ? volume.mixtures[voxel].share > 0 : volume.splits[voxel].upper > 0;
            return has_two ? mixed : static_cast<Label>(volume.label(voxel));
        });
        return;
    }
    std::visit(
        [&](const auto& labels) {
            fill_window(buffer, volume.size, window, border,
                        [values = labels.data()](std::uint64_t voxel) { return static_cast<Label>(values[voxel]); });
        },
        volume.labels);
}

template <typename Value>
Buffer optional_array(Context& context, std::string_view purpose, bool present, const kernel::Window& window) {
    return {context, purpose, present ? window.voxels : 0, sizeof(Value)};
}

}  // namespace

WindowVoxels::WindowVoxels(Context& context, const ProgramSource& source, const Scene& scene,
                           const kernel::Window& window)
    : labels(context, "the labels", window.voxels, label_bytes(scene)),
      mua(optional_array<float>(context, "the voxels' mua", !scene.volume.mua.empty(), window)),
      mus(optional_array<float>(context, "the voxels' mus", !scene.volume.mus.empty(), window)),
      g(optional_array<float>(context, "the voxels' g", !scene.volume.g.empty(), window)),
      n(optional_array<float>(context, "the voxels' n", !scene.volume.n.empty(), window)),
      mixtures(optional_array<kernel::MixedVoxel>(context, "the mixed voxels", !scene.volume.mixtures.empty(), window)),
      splits(optional_array<kernel::SplitVoxel>(context, "the split voxels", !scene.volume.splits.empty(), window)) {
    if (source.switches.at("CLEARANCES") != 0) {
        clearance_kernel_.emplace(context, source, "measure_clearance");
    }
}

void WindowVoxels::measure_clearances(const kernel::Window& window) {
    const auto group = std::min<std::uint64_t>(64, clearance_kernel_->max_group_size());
    kernel::Word stride = 1;
    for (const int length : {window.size.x + 2, window.size.y + 2, window.size.z + 2}) {
        const kernel::Word lines = window.voxels / length;
        clearance_kernel_->launch({divide_up(lines, group) * group, group}, labels, stride, length, lines);
        stride *= length;
    }
}

void WindowVoxels::load(const Scene& scene, const kernel::Window& window) {
    const Volume& volume = scene.volume;
    switch (label_bytes(scene)) {
        case 1:
            fill_labels<std::uint8_t>(labels, volume, window);
            break;
        case 2:
            fill_labels<std::uint16_t>(labels, volume, window);
            break;
        default:
            fill_labels<std::uint32_t>(labels, volume, window);
    }
    if (clearance_kernel_) {
        measure_clearances(window);
    }
    const auto fill_property = [&](Buffer& buffer, const std::vector<float>& values, double scale) {
        fill_window(buffer, volume.size, window, 0.0F,
                    [scale, data = values.data()](std::uint64_t voxel) { return per_voxel_edge(data[voxel], scale); });
    };
    fill_property(mua, volume.mua, scene.voxel_size);
    fill_property(mus, volume.mus, scene.voxel_size);
    fill_property(g, volume.g, 1);
    fill_property(n, volume.n, 1);
    fill_window(mixtures, volume.size, window, kernel::MixedVoxel{}, [&volume](std::uint64_t voxel) {
        const Mixture& mixture = volume.mixtures[voxel];
        return kernel::MixedVoxel{static_cast<std::uint16_t>(volume.label(voxel)), mixture.other, mixture.share, 0};
    });
    fill_window(splits, volume.size, window, kernel::SplitVoxel{}, [&volume](std::uint64_t voxel) {
        const auto [upper, normal, offset] = volume.splits[voxel];
        const auto lower = static_cast<std::uint16_t>(volume.label(voxel));
        return upper == 0 ? kernel::SplitVoxel{}
                          : kernel::SplitVoxel{lower, upper, {normal[0], normal[1], normal[2]}, offset};
    });
}

}  // namespace mcxcl
