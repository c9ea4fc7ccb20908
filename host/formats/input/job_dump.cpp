#include <cmath>

#include "input_text.hpp"
#include "jdata_writer.hpp"
#include "job_reader.hpp"

namespace mcxcl {

namespace {

using OrderedJson = nlohmann::ordered_json;

/// A number as people write it: whole ones without a point, and those that JSON lacks by JData's names.
OrderedJson spelled_number(double number) {
    if (std::isnan(number)) {
        return "_NaN_";
    }
    if (std::isinf(number)) {
        return number > 0 ? "_Inf_" : "-_Inf_";
    }
    const bool is_whole = number == std::trunc(number) && std::abs(number) <= 1e15;
    return is_whole && !(number == 0 && std::signbit(number)) ? OrderedJson(static_cast<std::int64_t>(number))
                                                              : OrderedJson(number);
}

/// A normalised value in its usual written form, with members in the order of their declaration.
OrderedJson written_form(const Json& value, const Setting& setting) {
    if (value.is_object() && !setting.members.empty()) {
        auto object = OrderedJson::object();
        for (const auto& member : setting.members) {
            if (value.contains(member.key) && (member.type != ValueType::anything || member.key == "Name")) {
                object[std::string(member.key)] = written_form(value[member.key], member);
            }
        }
        return object;
    }
    if (value.is_array()) {
        auto list = OrderedJson::array();
        for (const auto& entry : value) {
            list.push_back(written_form(entry, setting));
        }
        return setting.type == ValueType::rows && list.size() == 1 && list[0].is_array() ? list[0] : list;
    }
    if (setting.type == ValueType::level && value <= 1) {
        return value == 1;
    }
    return value.is_number() ? spelled_number(value) : OrderedJson(value);
}

Json float_list(std::span<const float> values) {
    auto list = Json::array();
    for (const float value : values) {
        list.push_back(shortest_decimal(value));
    }
    return list;
}

/// Positions are written from the grid's corner, so the dump does not depend on OriginType.
void restate_optodes(const Scene& scene, Json& optode) {
    auto& source = optode["Source"];
    for (const auto* key : {"Pos", "Dir", "Param1", "Param2", "Weight", "Pattern"}) {
        source.erase(key);
    }
    source["Type"] = scene.source.type;
    source["SrcNum"] = scene.source.pattern_count;
    const auto emitters =
        std::span(scene.source.emitters).first(scene.source.emitters.size() - scene.source.detector_emitters);
    for (const auto& emitter : emitters) {
        auto& position = source["Pos"].emplace_back(float_list(emitter.position));
        if (emitter.weight != 1 || emitters.size() > 1) {
            position.push_back(shortest_decimal(emitter.weight));
        }
        source["Dir"].emplace_back(float_list(emitter.direction)).push_back(shortest_decimal(emitter.focal_length));
        source["Param1"].push_back(float_list(emitter.param1));
        source["Param2"].push_back(float_list(emitter.param2));
    }
    auto& detectors = optode["Detector"] = optode.value("Detector", Json::array());
    for (std::size_t index = 0; index < scene.detectors.size(); ++index) {
        detectors[index]["Pos"] = float_list(scene.detectors[index].position);
        detectors[index]["R"] = shortest_decimal(scene.detectors[index].radius);
    }
}

void restate_domain(const Job& job, Json& domain) {
    for (const auto* key : {"VolumeFile", "RowMajor", "Step"}) {
        domain.erase(key);
    }
    domain["LengthUnit"] = job.scene.voxel_size;
    domain["Dim"] = job.scene.volume.size;
    if (!job.dump->records) {
        domain["MediaFormat"] = std::array{"byte", "short", "integer"}.at(job.scene.volume.labels.index());
    }
    if (const auto& placement = job.output.placement) {
        domain["Affine"] = placement->affine;
        domain["AffineSpace"] = placement->space;
    }
}

Json restated_settings(const Job& job) {
    auto settings = job.dump->settings;
    auto& session = settings["Session"];
    session["ID"] = job.output.id;
    const auto& photon_file = job.dump->photon_file;
    session["RNGSeed"] = photon_file.empty() ? Json(job.scene.seed) : Json(photon_file.string());
    session["OutputType"] = std::string(1, job.dump->output_letter);
    settings["Forward"]["Dt"] = job.scene.gates.width;
    restate_domain(job, settings["Domain"]);
    restate_optodes(job.scene, settings["Optode"]);
    settings["Shapes"] = job.dump->shapes;
    settings.erase("Drawing");
    if (!job.dump->drawing.is_null()) {
        settings["Drawing"] = job.dump->drawing;
    }
    return settings;
}

}  // namespace

void dump_job(const Job& job, std::ostream& stream, bool with_voxels) {
    auto tree = written_form(restated_settings(job), scene_settings());
    tree["Domain"]["OriginType"] = 1;
    JDataWriter writer(job.output.compression);
    if (const auto& patterns = job.scene.source.patterns; !patterns.empty()) {
        tree["Optode"]["Source"]["Pattern"] = writer.embed(float_array(patterns, {patterns.size()}, false));
    }
    std::vector<std::uint8_t> z_fastest;
    if (!with_voxels && (job.dump->records || job.dump->shapes.is_null())) {
        tree["Shapes"] = "the voxels are left out; --dumpjson writes them";
    } else if (const auto& records = job.dump->records) {
        const auto& size = records->size;
        z_fastest = reverse_axes(records->values.bytes, {size[2], size[1], size[0]});
        JDataArray array{names_of(records->values.element).jdata,
                         {size[0], size[1], size[2]},
                         false,
                         source_of(std::as_bytes(std::span(z_fastest)))};
        if (records->channels > 1) {
            array.shape.push_back(records->channels);
        }
        tree["Shapes"] = writer.embed(std::move(array));
    } else if (job.dump->shapes.is_null()) {
        tree["Shapes"] = writer.embed(label_array(job.scene.volume));
    }
    writer.write_text(tree, stream);
}

}  // namespace mcxcl
