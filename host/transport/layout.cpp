#include "layout.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "arena.hpp"
#include "kernel_source.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

constexpr std::uint64_t word_bytes = sizeof(kernel::Word);
constexpr std::uint64_t words_per_value = 3;
constexpr std::uint64_t most_tally_words = 3 * ((1ULL << 30) - 1);  // a deposit has 31 bits for two tiers
constexpr std::uint64_t most_voxels = INT32_MAX;                    // a CPU's gather takes signed indices
constexpr std::uint64_t most_threads = 1U << 24;

constexpr std::uint64_t gpu_group_size = kernel::LARGEST_GROUP;
constexpr std::uint64_t most_lone_threads_per_unit = 16;
constexpr std::uint64_t gpu_hot_copies = 8;
constexpr std::uint64_t hot_copy_bytes = 2 * mebibyte;
constexpr std::uint64_t largest_gpu_arena = 16 * mebibyte;
constexpr std::uint64_t largest_cpu_arena = 2 * mebibyte;  // stays in the cache

/// An axis of a window's arrays has a border at each end, and whole bricks.
Axis bordered(std::uint64_t length) {
    return {length, 2, 2};
}

std::uint64_t bricks_along(std::uint64_t length) {
    return divide_up(length + 2, 2);
}

std::uint64_t stored_voxels(const Extent& size) {
    return checked_product({kernel::BRICK, bricks_along(size[0]), bricks_along(size[1]), bricks_along(size[2])});
}

/// The most that one of the buffers which do not grow with the chunk may take.
std::uint64_t share_of(const MemoryLimits& limits, std::uint64_t parts) {
    return std::min(limits.buffer_bytes, limits.total_bytes / parts);
}

std::uint64_t group_size_for(const Device& device, std::uint64_t threads) {
    if (device.is_cpu) {
        return 1;
    }
    // Very few threads each run alone, so that none waits for another. More are spread in groups of one warp.
    const auto per_unit = divide_up(threads, device.compute_units);
    const auto wanted = per_unit <= most_lone_threads_per_unit ? 1 : per_unit < gpu_group_size ? 32 : gpu_group_size;
    return std::gcd(threads, std::min(wanted, device.max_work_group_size));
}

void choose_threads(Layout& layout, const Resources& resources, const DeviceScene& tables, std::uint64_t photons) {
    const Device& device = resources.device;
    SimulationPlan& plan = layout.plan;
    plan.filling_threads = threads_to_fill(device);
    plan.threads = resources.threads.value_or(plan.filling_threads);
    if (plan.threads == 0 || plan.threads > most_threads) {
        throw InputError("--threads: {} is not from 1 to {}", plan.threads, most_threads);
    }
    const auto worker_bytes = layout.lanes * tables.slot_bytes() + sizeof(kernel::Worker);
    const auto affordable = share_of(resources.limits, 8) / worker_bytes;
    plan.active_threads =
        std::max<std::uint64_t>(1, std::min({plan.threads, affordable, divide_up(photons, layout.lanes)}));
    layout.group_size = group_size_for(device, plan.threads);
}

std::uint64_t arena_bytes_for(const Resources& resources, const Scene& scene, const DeviceScene& tables) {
    const MemoryLimits& limits = resources.limits;
    const auto largest_arena = resources.device.is_cpu ? largest_cpu_arena : largest_gpu_arena;
    const std::uint64_t harvested_run = (1 + words_per_value * kernel::HARVEST_RUN) * word_bytes;
    const auto least = Arena::header_bytes + std::max(tables.slot_bytes(), scene.recording.volume ? harvested_run : 0);
    // A small budget gives it more, since there the launches to drain it cost more than the smaller chunk.
    const auto share = std::max(share_of(limits, 24), std::min(share_of(limits, 10), mebibyte));
    return std::max(least, std::min(largest_arena, share) / word_bytes * word_bytes);
}

std::uint64_t working_groups(const Layout& layout) {
    return divide_up(layout.plan.active_threads, layout.group_size);
}

std::uint64_t energy_copy_bytes(const DeviceScene& tables) {
    return tables.job.energy_columns * sizeof(kernel::Sum);
}

std::uint32_t energy_copies_for(const MemoryLimits& limits, const Layout& layout, const DeviceScene& tables) {
    const auto affordable = std::min(share_of(limits, 32), mebibyte) / energy_copy_bytes(tables);
    return std::bit_floor(std::clamp<std::uint64_t>(std::min(working_groups(layout), affordable), 1, 1024));
}

/// Ending a segment idles the device while its last photons finish, which matters more the more lanes it has.
void choose_segments(Layout& layout, const MemoryLimits& limits, const Scene& scene) {
    layout.segment_rows = std::max<std::uint64_t>(1U << 16, 8 * layout.plan.active_threads * layout.lanes);
    if (scene.replay && scene.replay->stored) {
        layout.stored_photons =
            std::clamp<std::uint64_t>(share_of(limits, 16) / sizeof(kernel::StoredPhoton), 1, 4 * layout.segment_rows);
    }
}

/// Whether the light starts within a few voxels, as far as the parameters tell.
bool is_narrow(const Source& source) {
    const auto reach = [](const Vector4& side) { return std::hypot(side[0], side[1], side[2]); };
    return reach(source.emitters.front().param1) * std::max(reach(source.emitters.front().param2), 8.0F) < 256;
}

/// Copies of the cells near the source spare its photons from queueing for a few addresses.
void choose_hot_cells(Layout& layout, const Resources& resources, const Scene& scene) {
    const Device& device = resources.device;
    const FieldShape shape = field_shape(scene);
    const auto voxels = stored_voxels(shape.size);
    // A wide source has no queue, and copies would only crowd a large volume out of the cache.
    if (!scene.recording.volume || (!is_narrow(scene.source) && voxels * sizeof(kernel::Sum) > hot_copy_bytes)) {
        return;
    }
    kernel::TallyLayout& tally = layout.tally;
    tally.hot_copies =
        std::min<std::uint64_t>(working_groups(layout), device.is_cpu ? device.compute_units : gpu_hot_copies);
    tally.hot_copies_private = layout.plan.active_threads <= tally.hot_copies;
    // A GPU has few copies, and gains more from covering a thin slab whole.
    const auto bytes = std::min(device.is_cpu ? hot_copy_bytes : 2 * hot_copy_bytes,
                                share_of(resources.limits, 24) / tally.hot_copies);
    tally.hot_cells = std::min(bytes / (tally.cell_values * sizeof(kernel::Sum)),
                               checked_product({voxels, shape.gates, shape.slabs()}));
}

/// As many as the largest window that there could be needs, and a spare few for the wide reads of a gather.
std::uint64_t summary_labels_for(const MemoryLimits& limits, const Layout& layout, const Scene& scene) {
    const auto voxels =
        std::min({stored_voxels(scene.volume.size), limits.buffer_bytes, limits.total_bytes, most_voxels});
    return has_many_labels(scene, layout.lanes) ? voxels / kernel::SUMMARIZED_VOXELS + 4 : 0;
}

ChunkJob chunk_job(const MemoryLimits& limits, const Layout& layout, const Scene& scene, const DeviceScene& tables) {
    const Volume& volume = scene.volume;
    ChunkJob job{.axes = {bordered(volume.size[0]), bordered(volume.size[1]), bordered(volume.size[2])},
                 .buffers = {{label_bytes(scene), 3, most_voxels}},
                 .fixed_buffers = tables.table_bytes()};
    for (const auto* property : {&volume.mua, &volume.mus, &volume.g, &volume.n}) {
        if (!property->empty()) {
            job.buffers.push_back({sizeof(float), 3});
        }
    }
    if (!volume.mixtures.empty()) {
        job.buffers.push_back({sizeof(kernel::MixedVoxel), 3});
    }
    if (!volume.splits.empty()) {
        job.buffers.push_back({sizeof(kernel::SplitVoxel), 3, most_voxels / (sizeof(kernel::SplitVoxel) / word_bytes)});
    }
    if (scene.recording.volume) {
        const FieldShape shape = field_shape(scene);
        const auto words = checked_product({words_per_value, layout.tally.cell_values, shape.slabs()});
        job.axes.push_back({shape.gates});
        job.buffers.push_back({words * word_bytes, 4, most_tally_words / words});
        // The marks are too few to give each cell its part, so they are counted for the largest tally there could be.
        const auto whole = checked_product({words, shape.gates, stored_voxels(shape.size)});
        const auto largest =
            std::min({whole, limits.buffer_bytes / word_bytes, limits.total_bytes / word_bytes, most_tally_words});
        job.fixed_buffers.push_back(divide_up(largest, kernel::MARKED_WORDS));
    }
    const auto workers = layout.plan.active_threads;
    job.fixed_buffers.insert(
        job.fixed_buffers.end(),
        {sizeof(kernel::Status), layout.hot_sums() * sizeof(kernel::Sum), layout.arena_bytes,
         layout.inbox_photons * tables.slot_bytes(), workers * layout.lanes * tables.slot_bytes(),
         workers * sizeof(kernel::Worker), layout.energy_copies * energy_copy_bytes(tables),
         layout.summary_labels * label_bytes(scene), layout.stored_photons * sizeof(kernel::StoredPhoton)});
    return job;
}

void shape_window(Layout& layout, const Scene& scene) {
    auto& shape = layout.plan.chunk.shape;
    shape.resize(4, scene.gates.count);
    kernel::Window& window = layout.window;
    window.size = {static_cast<int>(shape[0]), static_cast<int>(shape[1]), static_cast<int>(shape[2]),
                   static_cast<int>(shape[3])};
    window.row = kernel::BRICK * bricks_along(shape[0]);
    window.plane = window.row * bricks_along(shape[1]);
    window.voxels = window.plane * bricks_along(shape[2]);
    window.next_row = window.row - 2;
    window.next_plane = window.plane - 4;
}

void shape_tally(Layout& layout, const Scene& scene) {
    kernel::TallyLayout& tally = layout.tally;
    const auto layers = scene.recording.volume ? layout.window.size.gate * field_shape(scene).slabs() : 0;
    tally.cells = layout.window.voxels * layers;
    tally.hot_cells = std::min(tally.hot_cells, tally.cells);
}

std::uint64_t volume_bytes(const Volume& volume) {
    const auto labels = std::visit([](const auto& values) { return std::span(values).size_bytes(); }, volume.labels);
    const auto properties = volume.mua.size() + volume.mus.size() + volume.g.size() + volume.n.size();
    return labels + properties * sizeof(float) + volume.mixtures.size() * sizeof(Mixture) +
           volume.splits.size() * sizeof(Split);
}

}  // namespace

std::uint64_t Layout::tally_words() const {
    return words_per_value * tally.cells * tally.cell_values;
}

std::uint64_t Layout::hot_sums() const {
    return std::uint64_t{tally.hot_cells} * tally.hot_copies * tally.cell_values;
}

Layout lay_out(const Resources& resources, const Scene& scene, const DeviceScene& tables, std::uint64_t photons) {
    Layout layout{.lanes = resources.lanes,
                  .tally = {.cell_values = field_shape(scene).patterns * field_shape(scene).parts}};
    choose_threads(layout, resources, tables, photons);
    layout.energy_copies = energy_copies_for(resources.limits, layout, tables);
    layout.arena_bytes = arena_bytes_for(resources, scene, tables);
    layout.summary_labels = summary_labels_for(resources.limits, layout, scene);
    choose_hot_cells(layout, resources, scene);
    choose_segments(layout, resources.limits, scene);

    layout.plan.chunk = plan_chunks(resources.limits, chunk_job(resources.limits, layout, scene, tables));
    if (layout.chunked()) {
        layout.inbox_photons = (layout.arena_bytes - Arena::header_bytes) / tables.slot_bytes();
        layout.plan.chunk = plan_chunks(resources.limits, chunk_job(resources.limits, layout, scene, tables));
    }
    shape_window(layout, scene);
    shape_tally(layout, scene);

    const auto values = scene.recording.volume ? field_shape(scene).cell_count() : 0;
    layout.plan.host_bytes = checked_sum({volume_bytes(scene.volume), checked_product({values, sizeof(std::int64_t)})});
    return layout;
}

Resources resources_of(const Context& context, const Tuning& tuning) {
    return {context.device(), context.limits(), context.options().threads, lane_count(context.device(), tuning)};
}

SimulationPlan plan_simulation(const Context& context, const Scene& scene, const Tuning& tuning) {
    return lay_out(resources_of(context, tuning), scene, DeviceScene(scene), scene.photons).plan;
}

std::uint32_t largest_unchunked_cube(const Device& device, const MemoryLimits& limits) {
    // Planning reads the volume's size and never its labels.
    Scene cube{.media = {Medium{}, Medium{}}};
    const Resources resources{device, limits, std::nullopt, lane_count(device, {})};
    const auto fits = [&](std::uint32_t edge) {
        cube.volume.size = {edge, edge, edge};
        try {
            return !lay_out(resources, cube, DeviceScene(cube), cube.photons).chunked();
        } catch (const MemoryError&) {
            return false;
        }
    };
    std::uint32_t edge = 0;
    for (std::uint32_t step = 1U << 11; step > 0; step /= 2) {
        edge += fits(edge + step) ? step : 0;
    }
    return edge;
}

}  // namespace mcxcl
