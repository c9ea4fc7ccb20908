#include "scene_text.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <sstream>
#include <vector>

#include "input_text.hpp"
#include "scene_limits.hpp"

namespace mcxcl {

namespace {

std::vector<std::filesystem::path> benchmark_folders(const std::filesystem::path& data_folder) {
    constexpr char separator = std::filesystem::path::preferred_separator == '/' ? ':' : ';';
    std::vector folders{data_folder};
    const char* list = std::getenv("MCX_CL_DATA_PATH");
    std::istringstream entries(list == nullptr ? "" : list);
    for (std::string entry; std::getline(entries, entry, separator);) {
        folders.emplace_back(entry);
    }
    return folders;
}

}  // namespace

SceneText scene_file(const std::filesystem::path& path) {
    SceneText scene{read_text(path), path.string(), path};
    const auto first = scene.text.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
    const bool opens_object = first != std::string::npos && scene.text[first] == '{';
    scene.is_legacy = !opens_object && lower_case(path.filename().string()).find(".json") == std::string::npos;
    return scene;
}

SceneText benchmark_scene(std::string_view name, const std::filesystem::path& data_folder) {
    const auto file_name = lower_case(name) + ".json";
    for (const auto& folder : benchmark_folders(data_folder)) {
        if (std::error_code ignored; std::filesystem::is_regular_file(folder / file_name, ignored)) {
            return scene_file(folder / file_name);
        }
    }
    if (lower_case(name) == "colin27") {
        throw FileError(
            "the Colin27 atlas is not shipped with mcx-cl. Write a copy with \"mcxcl --bench colin27 --dumpjson "
            "colin27.json\" (or with mcx), and put it in {} or in a folder that MCX_CL_DATA_PATH lists",
            data_folder.string());
    }
    throw InputError("--bench is \"{}\", but {} has no such scene; the benchmarks are {}", name, data_folder.string(),
                     fmt::join(benchmark_names, ", "));
}

SceneText cube_scene(std::string_view edge) {
    const double voxels = parse_number(edge).value_or(0);
    if (!allowed::axis_length.contains(voxels) || voxels != std::floor(voxels)) {
        throw InputError("--dim is {}, but must be a whole number {}", edge, allowed::axis_length.text());
    }
    return {fmt::format(R"({{
        "Session": {{"ID": "dim{0}"}},
        "Domain": {{"OriginType": 1, "Media": [[0, 0, 1, 1], [0.005, 1, 0.01, 1.37]]}},
        "Optode": {{"Source": {{"Pos": [{1}, {1}, 0], "Dir": [0, 0, 1]}}}},
        "Shapes": [{{"Grid": {{"Tag": 1, "Size": [{0}, {0}, {0}]}}}}]}})",
                        static_cast<std::uint32_t>(voxels), voxels / 2),
            "--dim"};
}

}  // namespace mcxcl
