// The places that a scene's text can come from.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace mcxcl {

struct SceneText {
    std::string text;
    std::string name;            ///< for messages
    std::filesystem::path file;  ///< empty unless the text is a file's
    bool is_legacy = false;
};

/// JSON if the name holds ".json" or the text begins with a brace; otherwise the legacy format.
SceneText scene_file(const std::filesystem::path& path);

inline constexpr std::array<std::string_view, 10> benchmark_names{"cube60",    "cube60b", "cube60planar", "cubesph60b",
                                                                  "onecube",   "twocube", "skinvessel",   "sphshells",
                                                                  "spherebox", "colin27"};

/// The file `<name>.json` of the data folder, or else of a folder that MCX_CL_DATA_PATH lists.
SceneText benchmark_scene(std::string_view name, const std::filesystem::path& data_folder);

/// A cube of cube60b's first medium, with a pencil beam at the centre of its z = 0 face.
SceneText cube_scene(std::string_view edge);

}  // namespace mcxcl
