#include <nifti2_io.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "host_memory.hpp"
#include "letter_case.hpp"
#include "sizes.hpp"
#include "volume_files.hpp"

namespace mcxcl {

namespace {

/// Null unless the file begins with a header of either version and byte order.
nifti_image* read_nifti_header(znzFile file) {
    std::array<char, sizeof(nifti_2_header)> bytes{};
    auto* const rest = &bytes[sizeof(nifti_1_header)];
    if (znzread(bytes.data(), 1, sizeof(nifti_1_header), file) != sizeof(nifti_1_header)) {
        return nullptr;
    }
    const int version = nifti_header_version(bytes.data(), sizeof(nifti_1_header));
    if (version == 1) {
        nifti_1_header header{};
        std::memcpy(&header, bytes.data(), sizeof header);
        return nifti_convert_n1hdr2nim(header, nullptr);
    }
    constexpr std::size_t rest_size = sizeof(nifti_2_header) - sizeof(nifti_1_header);
    if (version != 2 || znzread(rest, 1, rest_size, file) != rest_size) {
        return nullptr;
    }
    const auto header = std::bit_cast<nifti_2_header>(bytes);
    // For this version the library trusts the number of axes, and a wrong one makes it overwrite its stack.
    std::int64_t axes = header.dim[0];
    if (header.sizeof_hdr != sizeof header) {
        nifti_swap_8bytes(1, &axes);
    }
    return axes >= 1 && axes <= 7 ? nifti_convert_n2hdr2nim(header, nullptr) : nullptr;
}

/// The library's own loader would turn NaN, which marks the background, into 0.
void read_nifti_elements(znzFile file, const nifti_image& header, NumericArray& array) {
    if (znzseek(file, header.iname_offset, SEEK_SET) < 0) {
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
        if (znzread(&array.bytes[used], 1, piece, file) != piece) {
            throw InputError("it is damaged, or ends before the {} bytes of voxels that its header declares", total);
        }
    }
    // Reading past the end also makes zlib compare its checksum.
    if (char surplus = 0; znzread(&surplus, 1, 1, file) != 0) {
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
    const auto close = [](znzFile opened) { Xznzclose(&opened); };
    const int compressed = lower_case(path.extension().string()) == ".gz" ? 1 : 0;
    const std::unique_ptr<znzptr, decltype(close)> file(znzopen(path.string().c_str(), "rb", compressed), close);
    const std::unique_ptr<nifti_image, decltype(&nifti_image_free)> header(
        file ? read_nifti_header(file.get()) : nullptr, nifti_image_free);
    if (!header || header->ndim < 1 || header->ndim > 7) {
        throw InputError("it does not begin with a valid NIfTI-1 or NIfTI-2 header");
    }
    const auto* names = std::ranges::find(element_names, header->datatype, &ElementNames::nifti);
    if (names == element_names.end()) {
        throw InputError("its voxels are {}, but must be integers or floats", nifti_datatype_string(header->datatype));
    }
    NumericArray array{names->element, {&header->dim[1], &header->dim[1] + header->ndim}, true};
    read_nifti_elements(file.get(), *header, array);
    array.rescale(header->scl_slope, header->scl_inter);
    VolumeImage image{to_voxel_records(std::move(array))};
    const std::span edges(&header->pixdim[1], static_cast<std::size_t>(header->ndim));
    set_geometry(image, edges, nifti_placement(*header), nifti_unit(*header));
    return image;
}

}  // namespace mcxcl
