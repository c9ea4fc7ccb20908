#include "field_file.hpp"

#include <algorithm>

#include "image_file.hpp"
#include "output_volume.hpp"

namespace mcxcl {

namespace {

/// The values in the result's own order, with the pattern fastest.
ByteSource interleaved_patterns(const OutputVolume& volume) {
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

/// `later_axes` are those after x, y and z; the first of them is spaced as the gates are.
Image field_image(const Scene& scene, const OutputVolume& volume, const OutputSettings& settings,
                  const std::vector<std::uint64_t>& later_axes) {
    std::vector<std::uint64_t> shape(scene.volume.size.begin(), scene.volume.size.end());
    shape.insert(shape.end(), later_axes.begin(), later_axes.end());
    std::vector<double> spacing{scene.voxel_size, scene.voxel_size, scene.voxel_size, scene.gates.width};
    spacing.resize(shape.size(), 1);
    auto provenance = field_provenance(scene);
    provenance.quantity.insert(0, settings.holds_errors ? "std error of " : "");
    return {{"single", shape, true, separate_patterns(volume)}, spacing, scene.gates.start, provenance};
}

Image nifti_field(const Scene& scene, const OutputVolume& volume, const OutputSettings& settings) {
    const FieldShape& shape = volume.shape();
    return field_image(scene, volume, settings,
                       {std::uint64_t{shape.gates} * shape.patterns * shape.slabs() * shape.parts});
}

Image jnifti_field(const Scene& scene, const OutputVolume& volume, const OutputSettings& settings) {
    const FieldShape& shape = volume.shape();
    std::vector<std::uint64_t> later_axes{shape.gates, shape.patterns};
    if (const auto blocks = shape.slabs() * shape.parts; blocks > 1) {
        later_axes.push_back(blocks);
    }
    return field_image(scene, volume, settings, later_axes);
}

}  // namespace

void write_field_header(const Scene& scene, const Result& result, const OutputSettings& settings,
                        std::ostream& stream) {
    const OutputVolume volume(scene, result);
    write_nifti_header(nifti_field(scene, volume, settings), settings.placement, settings.format == OutputFormat::nii,
                       stream);
}

void write_field(const Scene& scene, const Result& result, const OutputSettings& settings, std::ostream& stream) {
    const OutputVolume volume(scene, result);
    constexpr std::uint32_t opengl_rgba32f = 0x8814;
    switch (settings.format) {
        case OutputFormat::jnii:
        case OutputFormat::bnii:
            write_jnifti(jnifti_field(scene, volume, settings), settings, stream);
            break;
        case OutputFormat::nii:
            write_field_header(scene, result, settings, stream);
            [[fallthrough]];
        case OutputFormat::hdr:
            write_source(stream, separate_patterns(volume));
            break;
        case OutputFormat::tx3:
            write_bytes(stream, bytes_of(opengl_rgba32f));
            write_bytes(stream, bytes_of(scene.volume.size));
            [[fallthrough]];
        case OutputFormat::mc2:
        case OutputFormat::ubj:
            write_source(stream, interleaved_patterns(volume));
            break;
    }
}

}  // namespace mcxcl
