#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bjdata.hpp"
#include "input_text.hpp"
#include "job_reader.hpp"
#include "media_format.hpp"
#include "setting_values.hpp"
#include "shape_commands.hpp"
#include "split_voxels.hpp"
#include "vector_algebra.hpp"
#include "volume_files.hpp"

namespace mcxcl {

namespace {

Extent required_dim(const JobReader& reader, std::string_view user) {
    if (reader["Domain.Dim"].is_null()) {
        throw InvalidValue("Domain.Dim", "is missing, but {} needs it", user);
    }
    return reader["Domain.Dim"];
}

VolumeImage read_raw_volume(std::istream& stream, const Extent& size, const MediaFormat& format, bool row_major) {
    NumericArray array{format.element, {size[0], size[1], size[2], format.channels}};
    read_rest(stream, array, fmt::format("Dim {} in MediaFormat {}", fmt::join(size, " x "), format.name));
    return {row_major ? to_voxel_records(std::move(array)) : VoxelRecords{size, format.channels, std::move(array)}};
}

VolumeImage read_volume_file(JobReader& reader, const MediaFormat& format) {
    const auto& file = reader.volume_file;
    const auto name = lower_case(file.filename().string());
    if (name.ends_with(".jnii")) {
        const auto tree = parse_json(read_text(file), file.string(), reader.job.warnings);
        return at_place(file.string(), [&] { return read_jnifti(tree); });
    }
    auto stream = open_input(file);
    return at_place(file.string(), [&] {
        if (name.ends_with(".nii") || name.ends_with(".nii.gz")) {
            return read_nifti(file);
        }
        if (name.ends_with(".bnii")) {
            const auto bytes = read_text(stream, "the file");
            return read_jnifti(parse_bjdata(std::as_bytes(std::span(bytes))));
        }
        if (name.ends_with(".npy")) {
            return read_npy(stream);
        }
        return read_raw_volume(stream, required_dim(reader, "a raw volume"), format, reader["Domain.RowMajor"] != 0);
    });
}

bool nearly_equal(double a, double b) {
    return std::abs(a - b) <= 1e-4 * std::max(a, b);
}

/// Nothing, if the scene file says 1 mm or is silent: that is what a scene has that never thought about it.
std::optional<double> chosen_voxel_size(const JobReader& reader) {
    const auto& unit = reader["Domain.LengthUnit"];
    const auto& step = reader["Domain.Step"];
    if (!step.is_null() && (step[0] != step[1] || step[0] != step[2])) {
        throw InvalidValue("Domain.Step", "is {}, but voxels must be cubes", quoted_value(step));
    }
    if (!unit.is_null() && unit != 1) {
        return unit.get<double>();
    }
    if (!step.is_null() && step[0] != 1) {
        return step[0].get<double>();
    }
    return reader.settings.is_overlaid("Domain.LengthUnit") ? std::optional(1.0) : std::nullopt;
}

/// An axis of one voxel has no say: a flat image's thickness is arbitrary.
double cube_edge(const VolumeImage& image, const std::array<double, 3>& edges) {
    const auto& size = image.records.size;
    const double edge = edges.at(std::ranges::max_element(size) - size.begin());
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (size.at(axis) > 1 && !nearly_equal(edges.at(axis), edge)) {
            throw InputError("its voxels are {} mm, but must be cubes; resample it", fmt::join(edges, " x "));
        }
    }
    allowed::voxel_size.require("the voxel edge", edge);
    return edge;
}

void apply_header(JobReader& reader, const VolumeImage& image) {
    const auto file = reader.volume_file.string();
    if (const auto& dim = reader["Domain.Dim"]; !dim.is_null() && dim.get<Extent>() != image.records.size) {
        reader.warn("Domain.Dim", fmt::format("Domain.Dim is {}, but the size {} of {} is used", quoted_value(dim),
                                              fmt::join(image.records.size, " x "), file));
    }
    if (!reader.job.output.placement) {
        reader.job.output.placement = image.placement;
    }
    if (!image.voxel_edges) {
        return;
    }
    const double edge = at_place(file, [&] { return cube_edge(image, *image.voxel_edges); });
    auto& used = reader.job.scene.voxel_size;
    const auto chosen = chosen_voxel_size(reader);
    if ((chosen || !reader["Domain.LengthUnit"].is_null()) && !nearly_equal(used, edge)) {
        reader.warn("Domain.LengthUnit", fmt::format("LengthUnit is {} mm and the header of {} says {} mm; {} is used",
                                                     used, file, edge, chosen.value_or(edge)));
    }
    used = chosen.value_or(edge);
}

void read_voxels(JobReader& reader, const MediaFormat& format) {
    VoxelRecords records;
    auto place = fmt::format("{}: Shapes", reader.settings.origin_of("Shapes"));
    if (reader.given.voxels) {
        place = "vol";
        records = at_place(place, reader.given.voxels);
    } else if (reader["Shapes"].is_object()) {
        auto array = read_jdata_array(reader["Shapes"], "Shapes");
        reader.settings.tree.erase("Shapes");
        records = at_place(place, [&] { return to_voxel_records(std::move(array)); });
    } else {
        reader.volume_file = reader.find_file("Domain.VolumeFile", true);
        place = reader.volume_file.string();
        auto image = read_volume_file(reader, format);
        apply_header(reader, image);
        records = std::move(image.records);
    }
    if (reader.request.keep_for_dump &&
        (format.kind != MediaFormat::Kind::labels || reader["Domain.SplitVoxels"] == 1)) {
        reader.dump.records = records;
    }
    at_place(place, [&] { decode_voxels(std::move(records), format, reader.job.scene); });
}

/// The scene's own commands, then those of -P. Each list is checked alone, so that a message counts in that list.
Json gather_shape_commands(JobReader& reader) {
    auto commands = Json::array();
    const auto append = [&](const Json& list) {
        read_shapes(list);
        append_shape_commands(commands, list, reader.counts_from_one());
    };
    for (const auto* key : {"Shapes", "Drawing"}) {
        if (reader[key].is_array()) {
            append(reader[key]);
        }
    }
    if (const auto& text = reader.request.drawing) {
        auto parsed = parse_json(*text, "-P", reader.job.warnings);
        LayeredSettings drawing;
        drawing.lay(parsed.is_array() ? Json{{"Shapes", parsed}} : parsed, "-P", reader.job.warnings);
        at_place("-P", [&] {
            auto& list = drawing.tree["Shapes"];
            if (!is_given(list) || is_jdata_array(list)) {
                throw InputError(R"(the text must be {{"Shapes": [commands]}})");
            }
            normalise_values(list, shape_settings(), "Shapes");
            append(list);
        });
    }
    return commands;
}

void read_volume(JobReader& reader, const MediaFormat& format) {
    const bool has_voxels =
        reader.given.voxels || reader["Shapes"].is_object() || is_given(reader["Domain.VolumeFile"]);
    auto commands = gather_shape_commands(reader);
    if (!has_voxels && commands.empty()) {
        throw InvalidValue("Domain.VolumeFile", "and Shapes are both missing, but one of them must give the volume");
    }
    if (!commands.empty() && format.kind != MediaFormat::Kind::labels) {
        throw InvalidValue("Domain.MediaFormat", "is {}, but shapes can be drawn only on labels", format.name);
    }
    const bool splits = reader["Domain.SplitVoxels"] == 1;
    if (splits && commands.empty()) {
        throw InvalidValue("Domain.SplitVoxels", "is 1, but there are no shapes to take the surfaces from");
    }
    const auto shapes = read_shapes(commands);
    const auto is_grid = [](const Shape& entry) { return std::holds_alternative<shape::Grid>(entry.form); };
    auto& volume = reader.job.scene.volume;
    if (has_voxels) {
        read_voxels(reader, format);
        reader.dump.drawing = splits ? std::move(commands) : Json();
    } else {
        reader.dump.shapes = std::move(commands);
        if (std::ranges::none_of(shapes, is_grid)) {
            volume.size = required_dim(reader, "a list of shapes without a Grid");
            volume.labels = make_labels(volume.voxel_count(), 0);
        }
    }
    (splits ? split_voxels : draw_shapes)(volume, shapes);
}

std::optional<Placement> read_placement(const Json& domain) {
    if (!domain.contains("Affine")) {
        return std::nullopt;
    }
    if (domain["Affine"].size() != 3 && domain["Affine"].size() != 4) {
        throw InvalidValue("Domain.Affine", "has {} rows, but must have 3", domain["Affine"].size());
    }
    return Placement{domain["Affine"], domain.value("AffineSpace", 1)};
}

/// A direction that was computed from an angle of 90 degrees misses the plane by a rounding error.
void snap_directions_into_plane(Scene& scene) {
    if (const auto axis = scene.flat_axis()) {
        for (auto& emitter : scene.source.emitters) {
            if (auto& across = emitter.direction.at(*axis); std::abs(across) < 1e-6F * length(emitter.direction)) {
                across = 0;
            }
        }
    }
}

}  // namespace

void read_domain(JobReader& reader) {
    const auto& domain = reader["Domain"];
    auto& scene = reader.job.scene;
    for (const auto& row : domain["Media"]) {
        scene.media.push_back({row["mua"], row["mus"], row["g"], row["n"]});
    }
    scene.voxel_size = chosen_voxel_size(reader).value_or(1);
    scene.phase_table = domain.value("InverseCDF", std::vector<float>{});
    reader.job.output.placement = read_placement(domain);
    const auto& format = media_format(domain["MediaFormat"].get<std::string>());
    if (auto* const earlier = reader.given.same_volume) {
        scene.media.resize(earlier->media.size());  // Decoding may have added a row.
        scene.volume = std::move(earlier->volume);
    } else {
        read_volume(reader, format);
    }
    snap_directions_into_plane(scene);
    if (auto& fields = scene.recording.fields; !format.has_partial_paths()) {
        fields &= ~(record_scatter_counts | record_partial_paths | record_momentum);
        fields = fields == 0 ? record_detector : fields;
    }
}

}  // namespace mcxcl
