#include "write_outputs.hpp"

#include <functional>
#include <list>
#include <string>
#include <system_error>

#include "error.hpp"
#include "field_file.hpp"
#include "mask_file.hpp"
#include "photon_file.hpp"
#include "whole_file.hpp"

namespace mcxcl {

namespace {

using Path = std::filesystem::path;

struct PlannedFile {
    Path path;
    std::function<void(const Scene&, const Result&, const OutputSettings&, std::ostream&)> write;
};

/// Files that are of use only together.
using FileGroup = std::vector<PlannedFile>;

Path output_path(const OutputSettings& settings, std::string_view ending) {
    return settings.root / (settings.id + std::string(ending));
}

std::string format_extension(OutputFormat format) {
    return fmt::format(".{}", output_format_names.at(static_cast<std::size_t>(format)));
}

Path rows_path(const OutputSettings& settings, const std::string& jdata_name, std::string_view binary_extension) {
    if (!is_jdata(settings.format)) {
        return output_path(settings, binary_extension);
    }
    return output_path(settings, jdata_name + (settings.format == OutputFormat::jnii ? ".jdat" : ".jdb"));
}

std::vector<FileGroup> planned_files(const Scene& scene, const OutputSettings& settings, const RowArrays& detections) {
    std::vector<FileGroup> groups;
    if (scene.recording.volume && settings.format == OutputFormat::hdr) {
        groups.push_back(
            {{output_path(settings, ".hdr"), write_field_header}, {output_path(settings, ".img"), write_field}});
    } else if (scene.recording.volume) {
        groups.push_back({{output_path(settings, format_extension(settings.format)), write_field}});
    }
    if (scene.detects()) {
        const auto write = [&](const Scene&, const Result& result, const OutputSettings&, std::ostream& stream) {
            write_detections(scene, result, settings, detections, stream);
        };
        groups.push_back({{detections_path(settings), write}});
    }
    if (scene.recording.trajectory_points > 0) {
        groups.push_back({{rows_path(settings, "_traj", ".mct"), write_trajectories}});
    }
    return groups;
}

std::vector<Path> write_groups(const std::vector<FileGroup>& groups, const Scene& scene, const Result& result,
                               const OutputSettings& settings) {
    std::vector<Path> paths;
    for (const auto& group : groups) {
        create_root(settings);
        std::list<WholeFile> files;
        for (const auto& file : group) {
            file.write(scene, result, settings, files.emplace_back(file.path).stream());
            files.back().stream().flush();
            paths.push_back(file.path);
        }
        for (auto& file : files) {
            file.commit();
        }
    }
    return paths;
}

}  // namespace

bool is_root_missing(const OutputSettings& settings) {
    std::error_code ignored;
    return !settings.root.empty() && !std::filesystem::exists(settings.root, ignored);
}

void create_root(const OutputSettings& settings) {
    std::error_code error;
    if (!settings.root.empty()) {
        std::filesystem::create_directories(output_path(settings, ".").parent_path(), error);
    }
    if (error) {
        throw FileError("cannot create the folder {}: {}", settings.root.string(), error.message());
    }
}

Path detections_path(const OutputSettings& settings) {
    return rows_path(settings, "_detp", ".mch");
}

void check_destination(const Scene& scene, const OutputSettings& settings) {
    if (scene.recording.volume && is_jdata(settings.format)) {
        check_compressible(settings.compression, field_file_bytes(scene));
    }
    const RowArrays no_rows;
    for (const auto& group : planned_files(scene, settings, no_rows)) {
        for (const auto& file : group) {
            WholeFile::check(file.path, is_root_missing(settings));
        }
    }
}

std::vector<Path> write_results(const Scene& scene, const Result& result, const OutputSettings& settings) {
    return write_results(scene, result, settings, detection_arrays(scene, result.detections, settings));
}

std::vector<Path> write_results(const Scene& scene, const Result& result, const OutputSettings& settings,
                                const RowArrays& detections) {
    return write_groups(planned_files(scene, settings, detections), scene, result, settings);
}

std::vector<Path> write_errors(const Scene& scene, const Result& errors, OutputSettings settings) {
    settings.id += "_stderr";
    settings.holds_errors = true;
    return write_groups({planned_files(scene, settings, {}).front()}, scene, errors, settings);
}

Path write_mask(const Scene& scene, const OutputSettings& settings) {
    auto path = output_path(settings,
                            "_vol" + format_extension(is_jdata(settings.format) ? settings.format : OutputFormat::nii));
    create_root(settings);
    WholeFile file(path);
    write_marked_labels(scene, settings, file.stream());
    file.commit();
    return path;
}

}  // namespace mcxcl
