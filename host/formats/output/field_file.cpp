#include "field_file.hpp"

#include <algorithm>

#include "adjoint_jacobians.hpp"
#include "image_file.hpp"
#include "output_volume.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

/// The values in their own order, which for a field has the pattern fastest.
template <typename Values>
ByteSource in_own_order(const Values& volume) {
    auto source = generated_source<float>(
        volume.shape().cell_count(),
        [&volume](std::uint64_t first, std::span<float> values) { volume.read(first, values); });
    source.is_zero = [&volume](std::uint64_t offset, std::uint64_t count) {
        return volume.is_untouched(offset / sizeof(float), count / sizeof(float));
    };
    return source;
}

/// Cuts a range of values in the order x, y, z, gate, pattern, slab, part where the pattern changes, and calls
/// visit(the result's cell of the first value, values before it in the range, count) for each part.
template <typename Visit>
void split_by_pattern(const FieldShape& shape, std::uint64_t first, std::uint64_t count, Visit visit) {
    const std::uint64_t field_size = shape.cell_count() / shape.patterns / shape.slabs() / shape.parts;
    for (std::uint64_t done = 0; done < count;) {
        const auto field = (first + done) / field_size;
        const auto within = (first + done) % field_size;
        const auto part = std::min(count - done, field_size - within);
        visit(field % shape.patterns + shape.patterns * (within + field / shape.patterns * field_size), done, part);
        done += part;
    }
}

/// The values with each pattern's field in one piece, as the formats that declare a shape need them.
ByteSource separate_patterns(const OutputVolume& volume) {
    const FieldShape& shape = volume.shape();
    auto source = generated_source<float>(shape.cell_count(), [&volume, &shape](std::uint64_t first,
                                                                                std::span<float> values) {
        split_by_pattern(shape, first, values.size(), [&](std::uint64_t cell, std::uint64_t done, std::uint64_t part) {
            volume.read(cell, values.subspan(done, part), true);
        });
    });
    source.is_zero = [&volume, &shape](std::uint64_t offset, std::uint64_t count) {
        bool untouched = true;
        split_by_pattern(shape, offset / sizeof(float), count / sizeof(float),
                         [&](std::uint64_t cell, std::uint64_t /*done*/, std::uint64_t part) {
                             untouched = untouched && volume.is_untouched(cell, (part - 1) * shape.patterns + 1);
                         });
        return untouched;
    };
    return source;
}

/// The image without its values. JNIfTI declares the axes after z one by one, and NIfTI has them as one.
Image described_volume(const Scene& scene, const OutputSettings& settings) {
    Image image{{"single", {scene.volume.size.begin(), scene.volume.size.end()}, true},
                {scene.voxel_size, scene.voxel_size, scene.voxel_size}};
    auto& axes = image.array.shape;
    if (!scene.recording.adjoint.empty()) {
        const auto shape = jacobian_shape(scene);
        axes.insert(axes.end(), {shape.pairs(), std::uint64_t{shape.kinds} * shape.parts});
        image.provenance = adjoint_provenance(scene);
    } else {
        const auto shape = field_shape(scene);
        axes.insert(axes.end(), {shape.gates, shape.patterns});
        if (const auto blocks = shape.slabs() * shape.parts; blocks > 1) {
            axes.push_back(blocks);
        }
        image.spacing.push_back(scene.gates.width);
        image.start_time = scene.gates.start;
        image.provenance = field_provenance(scene);
        image.provenance.quantity.insert(0, settings.holds_errors ? "std error of " : "");
    }
    for (; !is_jdata(settings.format) && axes.size() > 4; axes.pop_back()) {
        axes[3] *= axes.back();
    }
    image.spacing.resize(axes.size(), 1);
    return image;
}

/// The formats with a header take the values in the order that it declares, and the others as `bare`.
void write_values(const Scene& scene, const OutputSettings& settings, const ByteSource& declared,
                  const ByteSource& bare, std::ostream& stream) {
    constexpr std::uint32_t opengl_rgba32f = 0x8814;
    auto image = described_volume(scene, settings);
    image.array.bytes = declared;
    switch (settings.format) {
        case OutputFormat::jnii:
        case OutputFormat::bnii:
            write_jnifti(image, settings, stream);
            break;
        case OutputFormat::nii:
            write_nifti_header(image, settings.placement, true, stream);
            [[fallthrough]];
        case OutputFormat::hdr:
            write_source(stream, declared);
            break;
        case OutputFormat::tx3:
            write_bytes(stream, bytes_of(opengl_rgba32f));
            write_bytes(stream, bytes_of(scene.volume.size));
            [[fallthrough]];
        case OutputFormat::mc2:
        case OutputFormat::ubj:
            write_source(stream, bare);
            break;
    }
}

}  // namespace

std::uint64_t field_file_bytes(const Scene& scene) {
    const auto cells =
        scene.recording.adjoint.empty() ? field_shape(scene).cell_count() : jacobian_shape(scene).cell_count();
    return checked_product({cells, sizeof(float)});
}

void write_field_header(const Scene& scene, const Result& /*result*/, const OutputSettings& settings,
                        std::ostream& stream) {
    write_nifti_header(described_volume(scene, settings), settings.placement, false, stream);
}

void write_field(const Scene& scene, const Result& result, const OutputSettings& settings, std::ostream& stream) {
    if (!scene.recording.adjoint.empty()) {
        const AdjointJacobians jacobians(scene, result);
        write_values(scene, settings, in_own_order(jacobians), in_own_order(jacobians), stream);
    } else {
        const OutputVolume volume(scene, result);
        write_values(scene, settings, separate_patterns(volume), in_own_order(volume), stream);
    }
}

}  // namespace mcxcl
