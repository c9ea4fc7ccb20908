#pragma once

#include <map>
#include <string>

#include "job.hpp"
#include "testing.hpp"

namespace mcxcl {

inline constexpr const char* sample_text = R"({
    "Session": {"ID": "sample", "Photons": 500, "RNGSeed": 7, "OutputFormat": "nii"},
    "Domain": {"LengthUnit": 0.5, "Media": [[0, 0, 1, 1], {"mua": 0.25, "mus": 2, "g": 0.5, "n": 1.5}, [1, 8, 0, 1]]},
    "Optode": {"Source": {"Pos": [2, 3, 1], "Dir": [0, 0, 1]}},
    "Shapes": [{"Grid": {"Tag": 1, "Size": [4, 3, 2]}}]})";

inline Job load_request(JobRequest request) {
    request.source_types = {"pencil", "disk", "pattern", "pattern3d"};
    return load_job(request);
}

inline Job load_text(const std::string& text, bool is_legacy = false) {
    return load_request({{text, "scene.json", {}, is_legacy}});
}

inline Job load_sample(const std::string& overlay, std::map<std::string, std::string> flags = {}) {
    return load_request({.scene = {sample_text, "scene.json"}, .overlay = overlay, .flags = std::move(flags)});
}

}  // namespace mcxcl
