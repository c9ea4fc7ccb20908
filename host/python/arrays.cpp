#include "arrays.hpp"

#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <utility>

#include "host_memory.hpp"
#include "output_volume.hpp"
#include "parallel.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

constexpr std::uint64_t block_cells = 1024;     ///< a page of floats
constexpr std::uint64_t task_cells = 1U << 20;  ///< enough to be worth a thread
constexpr std::uint64_t tasks_between_checks = 16;

std::shared_ptr<float> zeros(std::uint64_t count) {
    auto* const values = static_cast<float*>(std::calloc(count, sizeof(float)));
    if (values == nullptr) {
        throw std::bad_alloc();
    }
    return {values, [](float* memory) { std::free(memory); }};
}

void move_reflectance(const Scene& scene, const FieldArrays& arrays, std::uint64_t first, std::uint64_t count,
                      float sign) {
    const auto voxels = scene.volume.voxel_count();
    for (auto cell = first; cell < first + count; ++cell) {
        float& value = arrays.flux.get()[cell];
        if (value != 0 && scene.volume.label(cell / scene.source.pattern_count % voxels) == 0) {
            arrays.reflectance.get()[cell] = sign * std::exchange(value, 0.0F);
        }
    }
}

}  // namespace

FieldArrays field_arrays(const Scene& scene, const Result& result, float reflectance_sign) {
    const OutputVolume volume(scene, result);
    const auto cells = volume.shape().cell_count();
    FieldArrays arrays{zeros(cells), scene.recording.reflectance ? zeros(cells) : nullptr};
    parallel_for(divide_up(cells, task_cells), [&](std::uint64_t task) {
        // The arrays take their memory as they fill, and the system would end a process that took too much.
        if ((task + 1) % tasks_between_checks == 0) {
            require_host_memory(2 * tasks_between_checks * task_cells * sizeof(float), "the growing flux array");
        }
        const auto end = std::min(cells, (task + 1) * task_cells);
        for (auto first = task * task_cells; first < end; first += block_cells) {
            const auto count = std::min(block_cells, end - first);
            if (volume.is_untouched(first, count)) {
                continue;
            }
            volume.read(first, {arrays.flux.get() + first, count});
            if (arrays.reflectance) {
                move_reflectance(scene, arrays, first, count, reflectance_sign);
            }
        }
    });
    return arrays;
}

std::string identity_of(const ArrayView& array) {
    const auto hash = XXH3_128bits(array.bytes.data(), array.bytes.size());
    return fmt::format("{} {} {} {:x} {:x}", names_of(array.element).numpy, fmt::join(array.shape, ","),
                       array.first_index_fastest, hash.high64, hash.low64);
}

}  // namespace mcxcl
