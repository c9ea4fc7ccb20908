// Where results go and in which form. Nothing here changes what is simulated.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "compression.hpp"

namespace mcxcl {

/// In the order of MCX's `-F` numbers.
enum class OutputFormat : std::uint8_t { mc2, nii, hdr, ubj, tx3, jnii, bnii };

inline constexpr std::array<std::string_view, 7> output_format_names{"mc2", "nii", "hdr", "ubj", "tx3", "jnii", "bnii"};

constexpr bool is_jdata(OutputFormat format) {
    return format == OutputFormat::jnii || format == OutputFormat::bnii;
}

/// Where an input image lies in space.
struct Placement {
    /// Takes the voxel index (i, j, k, 1) to the voxel's centre in mm, as NIfTI's sform does.
    std::array<std::array<double, 4>, 3> affine{};
    /// NIfTI's code of that space: 1 scanner, 2 aligned, 3 Talairach, 4 MNI 152, 5 another template.
    int space = 1;
};

struct OutputSettings {
    std::string id = "default";  ///< the stem of every file's name
    std::filesystem::path root;  ///< empty for the working folder
    OutputFormat format = OutputFormat::jnii;
    Compression compression = Compression::zlib;
    bool save_seeds = false;
    std::uint32_t repeat = 1;  ///< a positive `-r`, which the scene's photon count already includes
    std::optional<Placement> placement;
    bool holds_errors = false;  ///< the volume is the standard error of the scene's quantity
    bool open_ended = false;    ///< the scene's photon count is only a limit
};

}  // namespace mcxcl
