#include "arrays.hpp"

#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <utility>

#include "adjoint_jacobians.hpp"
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

/// Calls take(first, count) on all cores for the blocks of an array that are not known to be zero.
template <typename From, typename Take>
void for_each_block(const From& source, std::uint64_t cells, std::uint64_t block_size, Take take) {
    parallel_for(divide_up(cells, task_cells), [&](std::uint64_t task) {
        // The arrays take their memory as they fill, and the system would end a process that took too much.
        if ((task + 1) % tasks_between_checks == 0) {
            require_host_memory(4 * tasks_between_checks * task_cells * sizeof(float), "the growing result arrays");
        }
        const auto end = std::min(cells, (task + 1) * task_cells);
        for (auto first = task * task_cells; first < end; first += block_size) {
            if (const auto count = std::min(block_size, end - first); !source.is_zero(first, count)) {
                take(first, count);
            }
        }
    });
}

/// Where an array lies among the cells of a volume. A complex one has its imaginary parts `apart` cells later.
template <typename Values>
struct ArraySource {
    const Values& values;
    std::uint64_t start;
    std::uint64_t apart;  ///< 0 if real

    [[nodiscard]] std::uint64_t parts() const { return apart == 0 ? 1 : 2; }

    [[nodiscard]] bool is_zero(std::uint64_t first, std::uint64_t count) const {
        return values.is_untouched(start + first, count) &&
               (apart == 0 || values.is_untouched(start + apart + first, count));
    }

    void copy(std::uint64_t first, std::uint64_t count, float* array) const {
        if (apart == 0) {
            values.read(start + first, {array + first, count});
            return;
        }
        std::vector<float> block(count);
        for (std::uint64_t part = 0; part < 2; ++part) {
            values.read(start + part * apart + first, block);
            for (std::uint64_t index = 0; index < count; ++index) {
                array[2 * (first + index) + part] = block[index];
            }
        }
    }
};

/// A voxel has `width` floats in a row.
void move_reflectance(const Volume& volume, const FieldArrays& arrays, std::uint64_t first, std::uint64_t count,
                      std::uint64_t width, float sign) {
    const auto voxels = volume.voxel_count();
    for (auto cell = first; cell < first + count; ++cell) {
        float& value = arrays.flux.get()[cell];
        if (value != 0 && volume.label(cell / width % voxels) == 0) {
            arrays.reflectance.get()[cell] = sign * std::exchange(value, 0.0F);
        }
    }
}

}  // namespace

bool has_complex_arrays(const Scene& scene) {
    return scene.is_complex() && !scene.replay;
}

FieldArrays field_arrays(const Scene& scene, const Result& result, float reflectance_sign) {
    const OutputVolume volume(scene, result);
    const auto floats = volume.shape().cell_count();
    const ArraySource<OutputVolume> source{volume, 0, has_complex_arrays(scene) ? floats / 2 : 0};
    const auto parts = source.parts();
    FieldArrays arrays{zeros(floats), scene.recording.reflectance ? zeros(floats) : nullptr};
    for_each_block(source, floats / parts, block_cells, [&](auto first, auto count) {
        source.copy(first, count, arrays.flux.get());
        if (arrays.reflectance) {
            move_reflectance(scene.volume, arrays, parts * first, parts * count, parts * volume.shape().patterns,
                             reflectance_sign);
        }
    });
    return arrays;
}

std::vector<std::shared_ptr<float>> jacobian_arrays(const Scene& scene, const Result& result) {
    const AdjointJacobians jacobians(scene, result);
    const auto& shape = jacobians.shape();
    const auto cells = shape.cell_count() / shape.kinds / shape.parts;
    std::vector<std::shared_ptr<float>> arrays;
    for (std::uint32_t kind = 0; kind < shape.kinds; ++kind) {
        const ArraySource<AdjointJacobians> source{jacobians, kind * cells, shape.parts == 2 ? shape.kinds * cells : 0};
        float* const array = arrays.emplace_back(zeros(cells * shape.parts)).get();
        // Asking whether a block is dark looks at whole planes around it, so the blocks are long.
        for_each_block(source, cells, 64 * block_cells,
                       [&](auto first, auto count) { source.copy(first, count, array); });
    }
    return arrays;
}

std::string identity_of(const ArrayView& array) {
    const auto hash = XXH3_128bits(array.bytes.data(), array.bytes.size());
    return fmt::format("{} {} {} {:x} {:x}", names_of(array.element).numpy, fmt::join(array.shape, ","),
                       array.first_index_fastest, hash.high64, hash.low64);
}

}  // namespace mcxcl
