#include "job.hpp"

#include <fmt/format.h>

#include "input_text.hpp"
#include "job_reader.hpp"
#include "legacy_input.hpp"
#include "setting_values.hpp"
#include "validation.hpp"

namespace mcxcl {

namespace {

constexpr std::size_t most_warnings = 20;

void lay_scene(JobReader& reader) {
    const auto& scene = reader.request.scene;
    auto& warnings = reader.job.warnings;
    reader.settings.lay(
        scene.is_legacy ? parse_legacy(scene.text, scene.name) : parse_json(scene.text, scene.name, warnings),
        scene.name, warnings);
    if (reader["Session"].is_null() && !scene.file.empty()) {
        reader.settings.tree["Session"] = {{"ID", scene.name}};
    }
}

void lay_flags(JobReader& reader) {
    auto flags = reader.request.flags;
    // Asking for a field of the records asks for the records.
    const auto is_on = [&](const char* name) {
        return flags.contains(name) && flags[name] != "0" && lower_case(flags[name]) != "false";
    };
    if ((is_on("saveexit") || is_on("momentum")) && reader["Session.DoPartialPath"] != 3) {
        flags.try_emplace("savedet", "1");
    }
    for (const auto& flag : setting_flags()) {
        if (flags.contains(flag.name)) {
            const auto names = flag.setting->flags;
            const auto origin = fmt::format("{}--{}", names[1] == ',' ? fmt::format("-{}/", names[0]) : "", flag.name);
            reader.settings.lay({{flag.path, flags[flag.name]}}, origin, reader.job.warnings);
        }
    }
}

/// A volume file that holds shape commands is one more layer.
void lay_shape_file(JobReader& reader) {
    const auto& name = reader["Domain.VolumeFile"];
    if (is_given(name) && is_given(reader["Shapes"])) {
        throw InvalidValue("Domain.VolumeFile", "and Shapes are both given, but only one may be; -P draws on a file");
    }
    if (!name.is_string() ||
        lower_case(std::filesystem::path(name.get<std::string>()).filename().string()).find(".json") ==
            std::string::npos) {
        return;
    }
    const auto file = reader.find_file("Domain.VolumeFile", true).string();
    auto& warnings = reader.job.warnings;
    reader.job.json_files.emplace_back(file);
    LayeredSettings whole;
    whole.lay(parse_json(read_text(file), file, warnings), file, warnings);
    if (!is_given(value_at(whole.tree, "Shapes"))) {
        throw InputError("{}: a .json volume file must have a Shapes list", file);
    }
    reader.settings.lay({{"Shapes", std::move(whole.tree["Shapes"])}}, file, warnings);
}

void refuse_to_overwrite_volume(const JobReader& reader) {
    const auto& output = reader.job.output;
    const auto extension =
        output.format == OutputFormat::hdr ? "img" : output_format_names.at(static_cast<std::size_t>(output.format));
    const auto destination = output.root / fmt::format("{}.{}", output.id, extension);
    if (std::error_code ignored;
        reader.job.scene.recording.volume && std::filesystem::equivalent(destination, reader.volume_file, ignored)) {
        throw InvalidValue("Session.ID", "is \"{}\", so the output would replace the volume file {}; choose another",
                           output.id, reader.volume_file.string());
    }
}

void read_job(JobReader& reader) {
    lay_scene(reader);
    auto& job = reader.job;
    job.json_files.push_back(reader.request.scene.file);
    if (const auto& overlay = reader.request.overlay) {
        reader.settings.lay(parse_json(*overlay, "--json", job.warnings), "--json", job.warnings);
    }
    lay_flags(reader);
    lay_shape_file(reader);
    normalise_values(reader.settings.tree, scene_settings(), "");
    read_settings(reader);
}

}  // namespace

void read_settings(JobReader& reader) {
    read_session(reader);
    read_optodes(reader);
    read_domain(reader);
    read_polarization(reader);
    read_correlation(reader);
    read_replay(reader);
    refuse_to_overwrite_volume(reader);
    const auto voxels = reader.given.same_volume == nullptr ? Voxels::unchecked : Voxels::known_valid;
    for (const auto& warning : validate(reader.job.scene, reader.request.source_types, voxels)) {
        reader.warn("Optode.Detector", warning);
    }
    if (reader.has_stored_photons()) {
        read_stored_photons(reader);
    }
}

std::filesystem::path JobReader::find_file(const std::string& path, bool use_root) const {
    const auto name = (*this)[path].get<std::string>();
    std::vector<std::filesystem::path> folders{"", request.scene.file.parent_path()};
    if (use_root && request.flags.contains("root")) {
        folders.insert(folders.begin(), request.flags.at("root"));
    }
    for (const auto& folder : folders) {
        if (std::error_code ignored; std::filesystem::is_regular_file(folder / name, ignored)) {
            return folder / name;
        }
    }
    throw FileError("{}: {} is \"{}\", but there is no such file in the working folder or beside the scene",
                    settings.origin_of(path), path, name);
}

void JobReader::warn(const std::string& path, std::string_view text) {
    job.warnings.push_back(fmt::format("{}: {}", settings.origin_of(path), text));
}

Job load_job(const JobRequest& request) {
    JobReader reader{request};
    try {
        read_job(reader);
    } catch (const InvalidValue& error) {
        throw InputError("{}: {}", reader.settings.origin_of(error.key()), error.what());
    }
    auto& job = reader.job;
    if (const auto count = job.warnings.size(); count > most_warnings) {
        job.warnings.resize(most_warnings);
        job.warnings.push_back(fmt::format("{} more warnings are not shown", count - most_warnings));
    }
    if (request.keep_for_dump) {
        reader.dump.settings = std::move(reader.settings.tree);
        job.dump = std::make_shared<const JobDump>(std::move(reader.dump));
    }
    return std::move(job);
}

}  // namespace mcxcl
