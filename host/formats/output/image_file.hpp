// An array of voxels with what NIfTI and JNIfTI say about it.
#pragma once

#include <optional>
#include <ostream>
#include <vector>

#include "jdata_array.hpp"
#include "output_settings.hpp"
#include "provenance.hpp"

namespace mcxcl {

struct Image {
    JDataArray array;
    std::vector<double> spacing;       ///< of each axis: mm in space, s in time, else 1
    std::optional<double> start_time;  ///< present if the fourth axis is time
    Provenance provenance;
};

/// The header of a .nii file, which the data follow, or else a whole .hdr file. The array's first index runs fastest.
/// It is NIfTI-1 if every axis fits that, and else NIfTI-2.
void write_nifti_header(const Image& image, const std::optional<Placement>& placement, bool data_follow,
                        std::ostream& stream);

/// A .jnii or a .bnii file.
void write_jnifti(const Image& image, const OutputSettings& settings, std::ostream& stream);

}  // namespace mcxcl
