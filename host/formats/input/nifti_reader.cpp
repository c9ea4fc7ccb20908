#include <nifti2_io.h>

#include <algorithm>
#include <memory>

#include "host_memory.hpp"
#include "sizes.hpp"
#include "volume_files.hpp"

namespace mcxcl {

namespace {

/// The library's own loader would turn NaN, which marks the background, into 0.
void read_nifti_elements(const nifti_image& header, NumericArray& array) {
    const auto close = [](znzFile file) { Xznzclose(&file); };
    const std::unique_ptr<znzptr, decltype(close)> file(znzopen(header.iname, "rb", nifti_is_gzfile(header.iname)),
                                                        close);
    if (!file || znzseek(file.get(), header.iname_offset, SEEK_SET) < 0) {
        throw InputError("its voxels cannot be read");
    }
    // The array grows as data arrive, so a short file that declares much costs little.
    const auto total = array.declared_bytes();
    require_host_memory(total, "the image");
    array.bytes.reserve(total);
    while (array.bytes.size() < total) {
        const auto used = array.bytes.size();
        const auto piece = std::min<std::size_t>(total - used, 16 * mebibyte);
        array.bytes.resize(used + piece);
        if (znzread(&array.bytes[used], 1, piece, file.get()) != piece) {
            throw InputError("it is damaged, or ends before the {} bytes of voxels that its header declares", total);
        }
    }
    // Reading past the end also makes zlib compare its checksum.
    if (char surplus = 0; znzread(&surplus, 1, 1, file.get()) != 0) {
        throw InputError("it is damaged, or goes on after the {} bytes of voxels that its header declares", total);
    }
    if (header.byteorder != nifti_short_order()) {
        array.swap_byte_order();
    }
}

std::optional<Placement> nifti_placement(const nifti_image& header) {
    const bool has_sform = header.sform_code > 0;
    if (!has_sform && header.qform_code <= 0) {
        return std::nullopt;
    }
    Placement placement{.space = has_sform ? header.sform_code : header.qform_code};
    const auto& matrix = has_sform ? header.sto_xyz : header.qto_xyz;
    for (std::size_t row = 0; row < placement.affine.size(); ++row) {
        std::ranges::copy(matrix.m[row], placement.affine.at(row).begin());
    }
    return placement;
}

double nifti_unit(const nifti_image& header) {
    if (header.xyz_units == NIFTI_UNITS_METER) {
        return 1e3;
    }
    return header.xyz_units == NIFTI_UNITS_MICRON ? 1e-3 : 1;
}

}  // namespace

VolumeImage read_nifti(const std::filesystem::path& path) {
    nifti_set_debug_level(0);
    const std::unique_ptr<nifti_image, decltype(&nifti_image_free)> header(nifti_image_read(path.string().c_str(), 0),
                                                                           nifti_image_free);
    if (!header || header->ndim < 1 || header->ndim > 7) {
        throw InputError("it does not begin with a valid NIfTI-1 or NIfTI-2 header");
    }
    const auto* names = std::ranges::find(element_names, header->datatype, &ElementNames::nifti);
    if (names == element_names.end()) {
        throw InputError("its voxels are {}, but must be integers or floats", nifti_datatype_string(header->datatype));
    }
    NumericArray array{names->element, {&header->dim[1], &header->dim[1] + header->ndim}, true};
    read_nifti_elements(*header, array);
    array.rescale(header->scl_slope, header->scl_inter);
    VolumeImage image{to_voxel_records(std::move(array))};
    const std::span edges(&header->pixdim[1], static_cast<std::size_t>(header->ndim));
    set_geometry(image, edges, nifti_placement(*header), nifti_unit(*header));
    return image;
}

}  // namespace mcxcl
