#include "result_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "output_volume.hpp"

namespace mcxcl {

namespace {

/// The indices of the values that are largest in size, in ascending order.
std::vector<std::size_t> largest_of(const std::vector<double>& values, std::size_t most) {
    std::vector<std::size_t> indices(values.size());
    std::iota(indices.begin(), indices.end(), 0);
    std::ranges::stable_sort(indices, std::greater(), [&](std::size_t index) { return std::abs(values[index]); });
    indices.resize(std::min(most, indices.size()));
    std::ranges::sort(indices);
    return indices;
}

std::string figure_text(double value, int digits) {
    return std::isnan(value) ? "-" : fmt::format("{:.{}g}", value, digits);
}

/// The media, from 0, in which the detectors' light travels furthest.
std::vector<std::size_t> most_travelled_media(const Result& result, std::size_t media, std::size_t most) {
    std::vector<double> totals(media);
    for (const auto& entry : result.detectors.sums()) {
        const DetectorSums& sums = entry.second;
        for (std::size_t medium = 0; medium < media && sums.weight.value() != 0; ++medium) {
            totals[medium] += std::abs(sums.weighted_paths[medium].value() / sums.weight.value());
        }
    }
    return largest_of(totals, most);
}

std::string omission(std::size_t shown, std::size_t all, std::string_view things) {
    return shown < all ? fmt::format("Shown: {} of {} {}. ", shown, all, things) : "";
}

std::string table_note(const Scene& scene, const std::string& omissions) {
    std::vector<std::string> sentences;
    if (scene.source.pattern_count > 1) {
        sentences.emplace_back("The patterns share their photons, so this is for even light over their area.");
    }
    if (scene.replay) {
        sentences.emplace_back("This is for the replayed photons alone.");
    }
    if (scene.source.detector_emitters > 0) {
        sentences.emplace_back("This is for the light of the sources and of the detectors together.");
    }
    if (!omissions.empty()) {
        sentences.push_back(omissions + "--summary FILE.json has all.");
    }
    return fmt::format("{}", fmt::join(sentences, " "));
}

}  // namespace

std::vector<int> brightest_detectors(const Scene& scene, const Result& result, std::size_t most) {
    const auto numbers = detector_numbers(scene);
    const auto& sums = result.detectors.sums();
    std::vector<double> weights;
    for (const int number : numbers) {
        weights.push_back(sums.contains(number) ? sums.at(number).weight.value() : 0);
    }
    std::vector<int> brightest;
    for (const auto index : largest_of(weights, most)) {
        brightest.push_back(numbers[index]);
    }
    return brightest;
}

TextTable detector_table(const Scene& scene, const Result& result, std::size_t most_rows, std::size_t most_paths) {
    const auto& power = scene.recording.power;
    const auto media = most_travelled_media(result, scene.media.size() - 1, most_paths);
    TextTable table{{"detector", "photons"}};
    if (!scene.replay) {
        table.headings.insert(table.headings.end(), {"intensity", "std. error"});
    }
    if (power && !scene.replay) {
        table.headings.emplace_back("power (W)");
    }
    table.headings.emplace_back("time (ns)");
    for (const auto medium : media) {
        table.headings.push_back(fmt::format("path {} (mm)", medium + 1));
    }
    for (const int detector : brightest_detectors(scene, result, most_rows)) {
        const auto summary = summarize_detector(scene, result, detector);
        std::vector<std::string> row{detector_name(detector), std::to_string(summary.photons)};
        if (!scene.replay) {
            row.push_back(fmt::format("{:.4e}", summary.intensity));
            row.push_back(fmt::format("{:.1e}", summary.intensity_error));
        }
        if (power && !scene.replay) {
            row.push_back(fmt::format("{:.4e}", summary.intensity * *power));
        }
        row.push_back(figure_text(summary.mean_time * 1e9, 4));
        for (const auto medium : media) {
            row.push_back(figure_text(summary.mean_paths[medium], 4));
        }
        table.rows.push_back(std::move(row));
    }
    table.note =
        table_note(scene, omission(table.rows.size(), detector_numbers(scene).size(), "detectors, the brightest") +
                              omission(media.size(), scene.media.size() - 1, "paths, the longest"));
    return table;
}

TextTable media_table(const Scene& scene, const Result& result, std::size_t most_rows) {
    const auto power = scene.recording.power;
    const auto shares = absorbed_shares(scene, result);
    TextTable table{{"medium", "absorption (share of launched energy)"}};
    if (power) {
        table.headings.emplace_back("power (W)");
    }
    for (const auto medium : largest_of(shares, most_rows)) {
        table.rows.push_back({std::to_string(medium + 1), fmt::format("{:.4e}", shares[medium])});
        if (power) {
            table.rows.back().push_back(fmt::format("{:.4e}", shares[medium] * *power));
        }
    }
    table.note = table_note(scene, omission(table.rows.size(), shares.size(), "media, those that absorb most"));
    return table;
}

TextTable ledger_table(const Result& result) {
    const double launched = result.energies().launched;
    TextTable table{
        {"account", "weight", "share"}, {}, fmt::format("Imbalance: {:.1e} per photon.", result.imbalance())};
    for (const auto& [key, weight] : named_energies(result)) {
        std::string name = key;
        std::ranges::replace(name, '_', ' ');
        table.rows.push_back({name, figure_text(weight, 9), figure_text(weight / launched, 5)});
    }
    return table;
}

std::string aligned_text(const TextTable& table) {
    auto lines = table.rows;
    lines.insert(lines.begin(), table.headings);
    std::vector<std::size_t> widths(table.headings.size());
    for (const auto& line : lines) {
        std::ranges::transform(line, widths, widths.begin(),
                               [](const std::string& cell, std::size_t width) { return std::max(cell.size(), width); });
    }
    std::string text;
    for (const auto& line : lines) {
        for (std::size_t column = 0; column < line.size(); ++column) {
            text += fmt::format("  {:>{}}", line[column], widths[column]);
        }
        text += '\n';
    }
    return table.note.empty() ? text : fmt::format("{}  {}\n", text, table.note);
}

}  // namespace mcxcl
