#include "provenance.hpp"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>

#include "adjoint_jacobians.hpp"
#include "version.hpp"

namespace mcxcl {

namespace {

Provenance volume_provenance(const Scene& scene, std::string_view quantity, std::string_view unit) {
    Provenance provenance{std::string(quantity), std::string(unit), scene.seed};
    if (scene.is_complex()) {
        provenance.quantity.insert(0, "complex ");
        provenance.frequency = scene.frequency;
    }
    return provenance;
}

}  // namespace

std::string Provenance::label() const {
    return fmt::format("{}{} [{}]", quantity, power ? fmt::format(" at {:g} W", *power) : "", unit);
}

std::string Provenance::line() const {
    return fmt::format("{}; seed {}; mcx-cl {}", label(), seed, version());
}

Provenance field_provenance(const Scene& scene) {
    struct Names {
        std::string_view quantity, unit, raw_unit;
    };
    static constexpr auto by_quantity = std::to_array<Names>({
        {"fluence rate", "1/(mm^2 s)", "weight x voxel edge"},
        {"fluence", "1/mm^2", "weight x voxel edge"},
        {"energy", "fraction per voxel", "weight"},
        {"path length", "voxel edge", "weight x voxel edge"},
        {"mean path", "mm", "weight x voxel edge"},
        {"mean scatterings", "1", "weight"},
        {"mean momentum transfer", "1", "weight"},
        {"mean path x time", "mm s", "weight x voxel edge x s"},
        {"mean scatterings x time", "s", "weight x s"},
        {"mean path", "mm", "weight x voxel edge"},
        {"mean scatterings", "1", "weight"},
    });
    const Names& names = by_quantity.at(static_cast<std::size_t>(scene.recording.quantity));
    auto provenance = volume_provenance(scene, names.quantity, names.unit);
    if (scene.recording.normalization == Normalization::none) {
        provenance.quantity.insert(0, "raw ");
        provenance.unit = names.raw_unit;
    } else if (scene.recording.power) {
        const bool absorbed = scene.recording.quantity == Quantity::energy;
        provenance.quantity = absorbed ? "absorbed power" : "fluence rate";
        provenance.unit = absorbed ? "W/cm^3" : "W/cm^2";
        provenance.power = scene.recording.power;
    }
    if (scene.replay && scene.replay->detector < 0) {
        provenance.replayed_detectors = field_shape(scene).detectors;
    }
    return provenance;
}

Provenance adjoint_provenance(const Scene& scene) {
    std::string names;
    std::string units;
    for (const auto kind : scene.recording.adjoint) {
        const std::string_view comma = names.empty() ? "" : ", ";
        names += fmt::format("{}{}", comma, name_of(kind));
        units += fmt::format("{}{}", comma, kind == AdjointKind::diffusion ? "1/mm^3" : "1/mm");
    }
    return volume_provenance(scene, names, units);
}

nlohmann::ordered_json data_info(const Provenance& provenance, const OutputSettings& settings) {
    const bool binary = settings.format == OutputFormat::bnii;
    nlohmann::ordered_json info{{"Comment", provenance.line()},
                                {"SerialFormat", binary ? "https://neurojson.org/bjdata/draft2" : "https://json.org"},
                                {"Quantity", provenance.quantity},
                                {"Unit", provenance.unit},
                                {"RNGSeed", provenance.seed},
                                {"Program", "mcx-cl"},
                                {"ProgramVersion", version()}};
    if (provenance.power) {
        info["SourcePower"] = *provenance.power;
    }
    if (provenance.frequency) {
        info["Frequency"] = *provenance.frequency;
    }
    if (provenance.replayed_detectors) {
        info["ReplayedDetectors"] = *provenance.replayed_detectors;
    }
    return info;
}

void write_tree(const JDataWriter& writer, const nlohmann::ordered_json& tree, const OutputSettings& settings,
                std::ostream& stream) {
    if (settings.format == OutputFormat::bnii) {
        writer.write_binary(tree, stream);
    } else {
        writer.write_text(tree, stream);
    }
}

}  // namespace mcxcl
