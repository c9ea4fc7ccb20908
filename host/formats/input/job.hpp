// From what the user gave to a valid scene.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "invalid_value.hpp"
#include "output_settings.hpp"
#include "scene.hpp"
#include "scene_text.hpp"

namespace mcxcl {

/// Flags outrank the overlay, and that the scene.
struct JobRequest {
    SceneText scene;
    std::optional<std::string> overlay;        ///< JSON, as --json gives it
    std::optional<std::string> drawing;        ///< shapes to draw on top, as -P gives them
    std::map<std::string, std::string> flags;  ///< values as typed, by the long name of a setting's flag
    std::vector<std::string> source_types;
    bool keep_for_dump = false;
};

struct JobDump;

struct Job {
    Scene scene;
    OutputSettings output;
    bool show_progress = false;
    bool seed_is_from_clock = false;
    Warnings warnings;
    std::vector<std::filesystem::path> json_files;  ///< that it was read from
    std::shared_ptr<const JobDump> dump;            ///< only if the request asks for it
};

/// Reads and checks everything. A message names the file or flag, the key, the value and what is allowed.
Job load_job(const JobRequest& request);

/// Writes a job that was kept for dumping as one JSON scene, which gives the same output and needs no other file
/// but the photons that it replays.
/// Unless `with_voxels`, a volume that no shapes describe is left out, and a text in its place says so.
void dump_job(const Job& job, std::ostream& stream, bool with_voxels = true);

/// Writes the JSON Schema of scene files.
void write_scene_schema(std::ostream& stream);

}  // namespace mcxcl
