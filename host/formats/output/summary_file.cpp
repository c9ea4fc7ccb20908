#include "summary_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "detector_summary.hpp"
#include "jdata_writer.hpp"
#include "output_volume.hpp"
#include "version.hpp"

namespace mcxcl {

namespace {

constexpr int summary_version = 1;

/// A spreadsheet runs even a quoted cell that starts like a formula, unless an apostrophe comes first.
std::string csv_text(const std::string& text) {
    const auto start = text.find_first_not_of(" \t\r\n");
    std::string cell = start != 0 || text.find_first_of("=+-@") == 0 ? "\"'" : "\"";
    for (const char letter : valid_utf8(text)) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    return cell + '"';
}

void write_csv_numbers(const std::vector<double>& numbers, std::ostream& stream) {
    for (const double number : numbers) {
        stream << (std::isnan(number) ? "," : fmt::format(",{}", number));
    }
}

void write_numbered_headings(std::string_view stem, std::size_t count, std::ostream& stream) {
    for (std::size_t number = 1; number <= count; ++number) {
        stream << fmt::format(",{}_{}", stem, number);
    }
}

nlohmann::ordered_json detector_tree(const DetectorSummary& summary) {
    nlohmann::ordered_json tree{{"detector", summary.detector},
                                {"photons", summary.photons},
                                {"intensity", summary.intensity},
                                {"intensity_error", summary.intensity_error},
                                {"mean_time_s", summary.mean_time},
                                {"mean_path_mm", summary.mean_paths},
                                {"curve", summary.curve}};
    if (!summary.g1.empty()) {
        tree["g1"] = summary.g1;
    }
    return tree;
}

}  // namespace

void write_summary_csv(const Scene& scene, const Result& result, const OutputSettings& settings, std::ostream& stream) {
    const Gates bins = time_bins(scene);
    stream << "format_version,detector,photons,intensity,intensity_error,mean_time_s";
    write_numbered_headings("mean_path_mm", scene.media.size() - 1, stream);
    stream << ",curve_start_s,curve_bin_s";
    write_numbered_headings("curve", bins.count, stream);
    stream << ",launched_photons,seed,session\n";
    for (const int detector : detector_numbers(scene)) {
        const auto summary = summarize_detector(scene, result, detector);
        stream << fmt::format("{},{},{}", summary_version, detector, summary.photons);
        write_csv_numbers({summary.intensity, summary.intensity_error, summary.mean_time}, stream);
        write_csv_numbers(summary.mean_paths, stream);
        write_csv_numbers({bins.start, bins.width}, stream);
        write_csv_numbers(summary.curve, stream);
        stream << fmt::format(",{},{},{}\n", result.photons, scene.seed, csv_text(settings.id));
    }
}

void write_summary_json(const Scene& scene, const Result& result, const OutputSettings& settings,
                        std::ostream& stream) {
    using Ordered = nlohmann::ordered_json;
    auto detectors = Ordered::array();
    for (const auto& summary : summarize_detectors(scene, result)) {
        detectors.push_back(detector_tree(summary));
    }
    auto ledger = Ordered::object();
    for (const auto& [key, energy] : named_energies(result)) {
        ledger[key] = energy;
    }
    const Gates bins = time_bins(scene);
    const auto& power = scene.recording.power;
    Ordered tree{{"format", "mcx-cl summary"},
                 {"format_version", summary_version},
                 {"program_version", version()},
                 {"session", settings.id},
                 {"launched_photons", result.photons},
                 {"seed", scene.seed},
                 {"power_w", power ? Ordered(*power) : Ordered()},
                 {"ledger", std::move(ledger)},
                 {"absorbed_share", absorbed_shares(scene, result)},
                 {"curve_start_s", bins.start},
                 {"curve_bin_s", bins.width},
                 {"detectors", std::move(detectors)}};
    if (scene.recording.correlation) {
        tree["lags_s"] = scene.recording.correlation->lags;
    }
    if (scene.replay) {
        tree["replayed_photons"] = result.detectors.photons();
    }
    JDataWriter(settings.compression).write_text(tree, stream);
}

void write_correlation_csv(const Scene& scene, const Result& result, std::ostream& stream) {
    const auto summaries = summarize_detectors(scene, result);
    stream << "lag_s";
    for (const auto& summary : summaries) {
        stream << ",g1_" << detector_name(summary.detector);
    }
    stream << ",format_version\n";
    const auto& lags = scene.recording.correlation.value().lags;
    std::vector<double> row(summaries.size());
    for (std::size_t lag = 0; lag < lags.size(); ++lag) {
        std::ranges::transform(summaries, row.begin(), [lag](const DetectorSummary& one) { return one.g1[lag]; });
        stream << fmt::format("{}", lags[lag]);
        write_csv_numbers(row, stream);
        stream << fmt::format(",{}\n", summary_version);
    }
}

std::string valid_utf8(const std::string& text) {
    using nlohmann::json;
    return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
}

}  // namespace mcxcl
