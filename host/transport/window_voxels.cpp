#include "window_voxels.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "device_scene.hpp"
#include "kernel_source.hpp"
#include "parallel.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

/// Fills one row of bricks from the four rows of voxels that it holds.
template <typename Value>
void interleave(std::span<const Value> rows, Value* bricks) {
    const std::size_t width = rows.size() / 4;
    for (std::size_t x = 0; x < width; x += 2) {
        for (std::size_t row = 0; row < 4; ++row) {
            std::memcpy(bricks + 4 * x + 2 * row, &rows[row * width + x], 2 * sizeof(Value));
        }
    }
}

/// Fills a window's array with value_of(index of the voxel in the whole grid).
template <typename Value, typename ValueOf>
void fill_window(Buffer& buffer, const Extent& grid, const kernel::Window& window, Value border, ValueOf value_of) {
    const auto fill_row = [&](std::span<Value> row, int y, int z) {
        std::ranges::fill(row, border);
        if (y >= 0 && y < window.size.y && z >= 0 && z < window.size.z) {
            const std::uint64_t grid_row = std::uint64_t{grid[1]} * (window.origin.z + z) + window.origin.y + y;
            const std::uint64_t first = grid_row * grid[0] + window.origin.x;
            const std::size_t width = window.size.x;
            const auto read = value_of;  // a copy, which the stores below cannot alias
            for (std::size_t x = 0; x < width; ++x) {
                row[x + 1] = read(first + x);
            }
        }
    };
    const auto fill_bricks = [&](Value* array, std::size_t first_row, std::size_t end_row) {
        std::vector<Value> rows(window.row);
        for (auto row = first_row; row < end_row; ++row) {
            const auto y = static_cast<int>(row % (window.plane / window.row) * 2) - 1;
            const auto z = static_cast<int>(row / (window.plane / window.row) * 2) - 1;
            for (int part = 0; part < 4; ++part) {
                fill_row(std::span(rows).subspan(part * rows.size() / 4, rows.size() / 4), y + part % 2, z + part / 2);
            }
            interleave<Value>(rows, array + row * window.row);
        }
    };
    if (buffer.bytes() == 0) {
        return;
    }
    buffer.overwrite(buffer.bytes(), [&](std::span<std::byte> bytes) {
        const std::size_t rows = window.voxels / window.row;
        const std::size_t rows_per_task = divide_up(2 * mebibyte, window.row * sizeof(Value));
        parallel_for(divide_up(rows, rows_per_task), [&](std::size_t task) {
            fill_bricks(reinterpret_cast<Value*>(bytes.data()), task * rows_per_task,
                        std::min(rows, (task + 1) * rows_per_task));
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

std::uint64_t switch_of(const Program& program, const char* name) {
    return program.source().switches.at(name);
}

}  // namespace

WindowVoxels::WindowVoxels(Context& context, const Program& program, std::uint64_t voxels, std::uint64_t summary_labels)
    : labels(context, "the labels", voxels, switch_of(program, "LABEL_BYTES")),
      label_summary(context, "the summary of the labels", summary_labels, switch_of(program, "LABEL_BYTES")),
      mua(context, "the voxels' mua", voxels * switch_of(program, "VARYING_MUA"), sizeof(float)),
      mus(context, "the voxels' mus", voxels * switch_of(program, "VARYING_MUS"), sizeof(float)),
      g(context, "the voxels' g", voxels * switch_of(program, "VARYING_G"), sizeof(float)),
      n(context, "the voxels' n", voxels * switch_of(program, "VARYING_N"), sizeof(float)),
      mixtures(context, "the mixed voxels", voxels * switch_of(program, "MIXTURES"), sizeof(kernel::MixedVoxel)),
      splits(context, "the split voxels", voxels * switch_of(program, "SPLIT_VOXELS"), sizeof(kernel::SplitVoxel)) {
    if (switch_of(program, "CLEARANCES") != 0) {
        clearance_kernel_.emplace(context, program, "measure_clearance");
    }
    if (switch_of(program, "LABEL_SUMMARY") != 0) {
        summary_kernel_.emplace(context, program, "summarize_labels");
    }
}

void WindowVoxels::measure_clearances(const kernel::Window& window) {
    const auto group = std::min<std::uint64_t>(64, clearance_kernel_->max_group_size());
    const std::array size{window.size.x + 2, window.size.y + 2, window.size.z + 2};
    for (int axis = 0; axis < 3; ++axis) {
        const kernel::Word lines = size.at((axis + 1) % 3) * size.at((axis + 2) % 3);
        clearance_kernel_->launch({divide_up(lines, group) * group, group}, labels, window, axis, lines);
    }
}

void WindowVoxels::summarize_labels(const kernel::Window& window) {
    const auto group = std::min<std::uint64_t>(64, summary_kernel_->max_group_size());
    const auto entries = divide_up(window.voxels, kernel::SUMMARIZED_VOXELS);
    summary_kernel_->launch({divide_up(entries, group) * group, group}, labels, window.voxels, label_summary);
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
    if (summary_kernel_) {
        summarize_labels(window);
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
