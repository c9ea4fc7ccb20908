#include "results.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "adjoint_jacobians.hpp"
#include "detector_summary.hpp"
#include "mask_file.hpp"
#include "output_volume.hpp"
#include "photon_header.hpp"
#include "provenance.hpp"

namespace mcxcl {

namespace {

nb::object doubles(std::vector<double> values) {
    const std::uint64_t count = values.size();
    return to_numpy(std::move(values), Element::f64, {count});
}

/// As pmcxcl has them.
std::vector<std::uint64_t> field_axes(const Scene& scene) {
    const auto shape = field_shape(scene);
    std::vector<std::uint64_t> axes{std::uint64_t{shape.patterns} * shape.size[0], shape.size[1], shape.size[2],
                                    shape.gates};
    const auto blocks = std::uint64_t{shape.sources} * (has_complex_arrays(scene) ? 1 : shape.parts);
    if (blocks > 1) {
        axes.insert(axes.end(), {shape.detectors, blocks});
    } else if (scene.replay && scene.replay->detector < 0) {
        axes.push_back(shape.detectors);
    }
    return axes;
}

void add_fields(nb::dict& dict, const Scene& scene, const FieldArrays& fields, const std::string& key_ending) {
    const bool is_complex = has_complex_arrays(scene);
    if (fields.flux) {
        dict[("flux" + key_ending).c_str()] = volume_to_numpy(fields.flux, field_axes(scene), is_complex);
    }
    if (fields.reflectance) {
        dict[("dref" + key_ending).c_str()] = volume_to_numpy(fields.reflectance, field_axes(scene), is_complex);
    }
    const auto& size = scene.volume.size;
    for (std::size_t kind = 0; kind < fields.jacobians.size(); ++kind) {
        dict[nb::cast(name_of(scene.recording.adjoint[kind]))] = volume_to_numpy(
            fields.jacobians[kind], {size[0], size[1], size[2], jacobian_shape(scene).pairs()}, is_complex);
    }
}

nb::object media_array(const Scene& scene) {
    static_assert(sizeof(Medium) == 4 * sizeof(float));
    return to_numpy(scene.media, Element::f32, {4, scene.media.size()});
}

nb::object table_array(PhotonTable& table) {
    return to_numpy(std::move(table.cells), Element::f32, {table.columns, table.rows()});
}

void add_photons(nb::dict& dict, const Job& job, Result& result) {
    if (auto& table = result.detections; table.rows() > 0) {
        dict["detp"] = table_array(table);
        if (job.output.save_seeds) {
            std::vector<PhotonSeed> seeds;
            seeds.reserve(table.rows());
            for (const auto photon : table.photons) {
                const auto origin = job.scene.origin_of(photon);
                seeds.push_back({origin.number, origin.seed});
            }
            dict["seeds"] = to_numpy(std::move(seeds), Element::u8, {sizeof(PhotonSeed), table.rows()});
        }
    }
    if (result.trajectories.rows() > 0) {
        dict["traj"] = table_array(result.trajectories);
    }
}

nb::dict detector_dict(const Scene& scene, const Result& result) {
    const auto summaries = summarize_detectors(scene, result);
    const auto column = [&]<typename Value>(Value DetectorSummary::*member, Element element) {
        std::vector<Value> values(summaries.size());
        std::ranges::transform(summaries, values.begin(), member);
        return to_numpy(std::move(values), element, {summaries.size()});
    };
    const auto rows = [&](std::vector<double> DetectorSummary::*member) {
        std::vector<double> values;
        for (const auto& summary : summaries) {
            values.insert(values.end(), (summary.*member).begin(), (summary.*member).end());
        }
        return to_numpy(std::move(values), Element::f64, {summaries.size(), (summaries.front().*member).size()}, false);
    };
    const auto bins = time_bins(scene);
    std::vector<double> edges;
    for (std::uint32_t edge = 0; edge <= bins.count; ++edge) {
        edges.push_back(bins.start + edge * bins.width);
    }
    nb::dict dict;
    dict["id"] = column(&DetectorSummary::detector, Element::i32);
    dict["photons"] = column(&DetectorSummary::photons, Element::i64);
    dict["intensity"] = column(&DetectorSummary::intensity, Element::f64);
    dict["intensity_error"] = column(&DetectorSummary::intensity_error, Element::f64);
    dict["mean_time"] = column(&DetectorSummary::mean_time, Element::f64);
    dict["mean_path"] = rows(&DetectorSummary::mean_paths);
    dict["curve"] = rows(&DetectorSummary::curve);
    dict["time_edges"] = doubles(std::move(edges));
    if (const auto& correlation = scene.recording.correlation) {
        dict["g1"] = rows(&DetectorSummary::g1);
        dict["lags"] = doubles(correlation->lags);
    }
    return dict;
}

nb::dict ledger_dict(const Result& result) {
    nb::dict dict;
    for (const auto& [key, energy] : named_energies(result)) {
        dict[key] = energy;
    }
    return dict;
}

nb::dict statistics_dict(const Scene& scene, const Outcome& outcome) {
    const auto& result = outcome.result;
    const auto energy = result.energies();
    const auto provenance = field_provenance(scene);
    nb::dict dict;
    dict["runtime"] = 1e3 * outcome.statistics.seconds;
    dict["nphoton"] = result.photons;
    dict["energytot"] = energy.launched;
    dict["energyabs"] = energy.absorbed;
    dict["normalizer"] = OutputVolume(scene, result).normalizer();
    dict["unitinmm"] = scene.voxel_size;
    dict["workload"] = std::vector{1.0};
    dict["seed"] = scene.seed;
    dict["quantity"] = provenance.quantity;
    dict["unit"] = provenance.unit;
    dict["energymedia"] = doubles(result.medium_energies());
    if (const auto power = scene.recording.power) {
        auto watts = absorbed_shares(scene, result);
        watts.insert(watts.begin(), 0);
        std::ranges::transform(watts, watts.begin(), [&](double share) { return share * *power; });
        dict["power"] = *power;
        dict["powermedia"] = doubles(std::move(watts));
    }
    dict["ledger"] = ledger_dict(result);
    dict["savedetflag"] = scene.recording.fields;
    dict["srcnum"] = scene.source.pattern_count;
    dict["totalsource"] = scene.source.active_emitters().size();
    return dict;
}

}  // namespace

nb::dict result_dict(const Job& job, CampaignOutcome ending, const FieldArrays& fields, const FieldArrays& errors) {
    auto& outcome = ending.outcome;
    nb::dict dict;
    add_fields(dict, job.scene, fields, "");
    add_fields(dict, job.scene, errors, "_error");
    add_photons(dict, job, outcome.result);
    if (!detector_numbers(job.scene).empty()) {
        dict["detectors"] = detector_dict(job.scene, outcome.result);
    }
    if (job.scene.polarization) {
        dict["prop"] = media_array(job.scene);
    }
    dict["stat"] = statistics_dict(job.scene, outcome);
    if (ending.reached_error) {
        dict["stat"]["error"] = *ending.reached_error;
    }
    return dict;
}

nb::object marked_labels(const Scene& scene) {
    const auto& size = scene.volume.size;
    std::vector<std::uint32_t> voxels(scene.volume.voxel_count());
    fill_marked_labels(scene, voxels);
    return to_numpy(std::move(voxels), Element::u32, {size[0], size[1], size[2]});
}

}  // namespace mcxcl
