#include <algorithm>
#include <cmath>

#include "input_text.hpp"
#include "job_reader.hpp"
#include "setting_values.hpp"
#include "validation.hpp"
#include "volume_files.hpp"

namespace mcxcl {

namespace {

Vector3 grid_position(const Json& values, const JobReader& reader) {
    const float corner = reader.counts_from_one() ? 1 : 0;
    return {values[0].get<float>() - corner, values[1].get<float>() - corner, values[2].get<float>() - corner};
}

Vector4 padded_with_zeros(const Json& values) {
    Vector4 padded{};
    std::copy(values.begin(), values.end(), padded.begin());
    return padded;
}

/// A key with a single row serves every emitter.
std::vector<Emitter> read_emitters(const JobReader& reader) {
    const auto& source = reader["Optode.Source"];
    const std::size_t count =
        std::max({source["Pos"].size(), source["Dir"].size(), source["Param1"].size(), source["Param2"].size()});
    std::vector<Emitter> emitters;
    for (std::size_t index = 0; index < count; ++index) {
        const auto row = [&](const char* key) -> const Json& {
            const auto& rows = source[key];
            if (rows.size() != 1 && rows.size() != count) {
                throw InvalidValue(member_path("Optode.Source", key),
                                   "has {} rows, but must have one, or one for each of the {} sources", rows.size(),
                                   count);
            }
            return rows[rows.size() == 1 ? 0 : index];
        };
        const float row_weight = padded_with_zeros(row("Pos"))[3];
        const float weight = index == 0 ? source.value("Weight", row_weight) : row_weight;
        emitters.push_back({grid_position(row("Pos"), reader), weight == 0 ? 1 : weight, row("Dir"),
                            padded_with_zeros(row("Dir"))[3], padded_with_zeros(row("Param1")),
                            padded_with_zeros(row("Param2"))});
    }
    return emitters;
}

std::vector<float> as_floats(const NumericArray& array) {
    std::vector<float> values(array.count());
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = static_cast<float>(array[index]);
    }
    return values;
}

std::vector<float> read_pattern_data(const JobReader& reader) {
    const std::string path = "Optode.Source.Pattern.Data";
    const auto& data = reader[path];
    if (data.is_string()) {
        const auto file = reader.find_file(path, false);
        return at_place(file.string(), [&] {
            auto stream = open_input(file);
            NumericArray array{Element::f32, {bytes_left(stream) / sizeof(float)}};
            read_rest(stream, array, "the nearest whole number of 32-bit floats");
            return as_floats(array);
        });
    }
    std::vector<float> values;
    for (const auto& value : data) {
        values.push_back(value.is_number() ? value.get<float>()
                                           : static_cast<float>(number_at(value, entry_path(path, values.size()))));
    }
    return values;
}

void read_patterns(JobReader& reader, std::uint64_t cells) {
    const std::string path = "Optode.Source.Pattern";
    const auto& pattern = reader[path];
    auto& source = reader.job.scene.source;
    if (reader.given.patterns) {
        source.patterns = as_floats(*reader.given.patterns);
        return;
    }
    if (pattern.is_null()) {
        throw InvalidValue(path, "is missing, but a {} source needs it", source.type);
    }
    if (is_jdata_array(pattern)) {
        // The values are used as they are stored. An array with one axis more than a pattern counts them in its first.
        const auto array = read_jdata_array(pattern, path);
        source.patterns = as_floats(array);
        if (source.pattern_count == 1 && array.shape.size() > 2 && array.count() / array.shape.front() == cells) {
            source.pattern_count = static_cast<std::uint32_t>(array.shape.front());
        }
        return;
    }
    source.patterns = read_pattern_data(reader);
    const double declared = pattern.value("Nx", 0.0) * pattern.value("Ny", 1.0) * pattern.value("Nz", 1.0);
    if (declared == static_cast<double>(cells) && source.patterns.size() / source.pattern_count > cells) {
        reader.warn(path, fmt::format("{} has {} values, of which only the first {} are used", path,
                                      source.patterns.size(), cells * source.pattern_count));
        source.patterns.resize(cells * source.pattern_count);
    }
}

/// Adjoint fields are each for unit input, so a source's strength plays no part. One far from the detectors' weight of
/// 1 would push the fainter of the two out of the range of the integer sums.
void give_unit_strength(Source& source) {
    for (auto& emitter : source.emitters) {
        emitter.weight = 1;
    }
    float peak = 0;
    for (const float value : source.patterns) {
        peak = std::max(peak, std::abs(value));
    }
    for (float& value : source.patterns) {
        value = std::isnormal(peak) ? value / peak : value;
    }
}

/// Each detector becomes one more source, with a field of its own.
void add_detector_emitters(JobReader& reader) {
    auto& scene = reader.job.scene;
    auto& source = scene.source;
    if (scene.detectors.empty()) {
        throw InvalidValue("Optode.Detector", "is empty, but adjoint runs need detectors to serve as sources");
    }
    if (source.pattern_count > 1) {
        throw InvalidValue("Optode.Source.SrcNum",
                           "asks for shared patterns, but mcx-cl does not support adjoint runs with that");
    }
    for (const auto& detector : scene.detectors) {
        const auto index = source.detector_emitters++;
        const auto path = entry_path("Optode.Detector", index);
        const auto& direction = value_at(reader["Optode.Detector"][index], "Dir");
        if (direction.is_null()) {
            throw InvalidValue(path, "has no Dir, but to serve as a source it needs its direction into the tissue");
        }
        if (detector.radius < 0) {
            throw InvalidValue(path, "has the radius {}, but a hole cannot serve as a source", detector.radius);
        }
        source.emitters.push_back(
            {detector.position, 1, direction, padded_with_zeros(direction)[3], {detector.radius}});
    }
    source.selection = source.selection > 0 ? source.selection : -1;
}

}  // namespace

void read_optodes(JobReader& reader) {
    const auto& settings = reader["Optode.Source"];
    auto& source = reader.job.scene.source;
    source.type = settings["Type"];
    for (const auto& known : reader.request.source_types) {
        if (lower_case(known) == plain_name(source.type)) {
            source.type = known;
        }
    }
    source.emitters = read_emitters(reader);
    source.selection = settings["ID"];
    source.pattern_count = std::max(settings.value("SrcNum", 1U), 1U);
    source.launch_angles = settings.value("AngleInverseCDF", std::vector<float>{});
    if (const auto cells = pattern_cells(source.type, source.emitters.front()); cells != 0) {
        read_patterns(reader, cells);
    }
    for (const auto& detector : reader["Optode.Detector"]) {
        reader.job.scene.detectors.push_back({grid_position(detector["Pos"], reader), detector["R"]});
    }
    if (!reader.job.scene.recording.adjoint.empty()) {
        give_unit_strength(source);
    }
    if (source.selection == -2 || !reader.job.scene.recording.adjoint.empty()) {
        add_detector_emitters(reader);
    }
    reader.job.scene.frequency = settings.value("Frequency", 0.0);
    reader.job.scene.wavelength = settings.value("WaveLength", 0.0);
}

}  // namespace mcxcl
