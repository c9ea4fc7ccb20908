#include "report_page.hpp"

#include <fmt/format.h>

#include "base64.hpp"
#include "colours.hpp"
#include "figures.hpp"
#include "result_tables.hpp"
#include "summary_file.hpp"
#include "version.hpp"

namespace mcxcl {

namespace {

constexpr std::size_t most_page_rows = 1000;
constexpr std::size_t most_page_paths = 16;

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #24292f; background: #fff; max-width: 1140px; margin: 2em auto;
       padding: 0 1em }
h1 { margin: 0; overflow-wrap: anywhere }
h2 { font-size: 1.15em; margin: 1.6em 0 .5em; padding-bottom: .2em; border-bottom: 1px solid #d8dee4 }
p { color: #57606a; margin: .5em 0 }
img { max-width: 100%; max-height: 640px }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 440px), 1fr)); gap: 0 3em }
.table { overflow: auto; max-height: 32em }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2em .8em; text-align: right; white-space: nowrap }
th { position: sticky; top: 0; background: #fff; white-space: normal; vertical-align: bottom }
.facts td { text-align: left; white-space: normal }
tbody tr:nth-child(odd) { background: #f6f8fa }
pre { background: #f6f8fa; padding: .8em; overflow: auto; max-height: 30em; font-size: 13px; tab-size: 2 }
#command { white-space: pre-wrap; overflow-wrap: anywhere }
</style>
)";

std::string html_text(const std::string& text) {
    std::string escaped;
    for (const char letter : valid_utf8(text)) {
        if (std::string_view("&<>\"'").find(letter) == std::string_view::npos) {
            escaped += letter;
        } else {
            escaped += fmt::format("&#{};", int{letter});
        }
    }
    return escaped;
}

std::string html_row(const std::vector<std::string>& cells, std::string_view tag) {
    std::string row;
    for (const auto& cell : cells) {
        row += fmt::format("<{0}>{1}</{0}>", tag, html_text(cell));
    }
    return cells.empty() ? "" : fmt::format("<tr>{}</tr>\n", row);
}

std::string html_paragraph(const std::string& text) {
    return text.empty() ? "" : fmt::format("<p>{}</p>\n", html_text(text));
}

std::string html_table(const TextTable& table) {
    std::string body;
    for (const auto& row : table.rows) {
        body += html_row(row, "td");
    }
    return fmt::format("<div class=\"table{}\"><table>\n<thead>{}</thead>\n<tbody>\n{}</tbody></table></div>\n{}",
                       table.headings.empty() ? " facts" : "", html_row(table.headings, "th"), body,
                       html_paragraph(table.note));
}

std::string data_address(std::string_view type, const std::string& bytes) {
    return fmt::format("data:{};base64,{}", type, encode_base64(std::as_bytes(std::span(bytes))));
}

std::string html_image(const std::string& png, std::string_view description) {
    return fmt::format("<img alt=\"{}\" src=\"{}\">\n", description, data_address("image/png", png));
}

std::string html_section(std::string_view heading, const std::string& content) {
    return fmt::format("<section>\n<h2>{}</h2>\n{}</section>\n", heading, content);
}

std::string curve_sections(const Scene& scene, const Result& result) {
    if (result.detectors.photons() == 0) {
        return html_section("Time of flight", html_paragraph("No photon was detected."));
    }
    const auto count = detector_numbers(scene).size();
    const auto choice = html_paragraph(
        count > distinct_colours ? fmt::format("The {} brightest of {} detectors.", distinct_colours, count) : "");
    auto sections = html_section(
        "Time of flight",
        html_image(curve_figure(scene, result), "Intensity against time of flight for each detector") + choice);
    if (scene.recording.correlation) {
        sections += html_section(
            "Field autocorrelation",
            html_image(correlation_figure(scene, result), "g1 against the lag for each detector") + choice);
    }
    return sections;
}

std::string detector_sections(const Scene& scene, const Result& result) {
    if (detector_numbers(scene).empty()) {
        return html_section("Detectors", html_paragraph(scene.source.detector_emitters > 0
                                                            ? "They are sources in this run, and measure nothing."
                                                            : "The scene has none, and so no time-of-flight curves."));
    }
    const std::string intensity = scene.replay ? "A replay launches only detected photons, so it tells no intensity. "
                                               : "Intensity is the detected share of the launched energy. ";
    return html_section(
               "Detectors",
               html_table(detector_table(scene, result, most_page_rows, most_page_paths)) +
                   html_paragraph(
                       intensity +
                       "The time of flight and the path in each medium are means, weighted by the photons' weights.")) +
           (scene.replay ? "" : curve_sections(scene, result));
}

/// A line of pattern data would only slow the page down; the link has it whole.
std::string with_short_lines(const std::string& text) {
    constexpr std::size_t longest_line = 2000;
    std::string shortened;
    for (std::size_t start = 0; start < text.size();) {
        const auto length = std::min(text.find('\n', start), text.size() - 1) + 1 - start;
        shortened += length <= longest_line ? text.substr(start, length) : text.substr(start, 80) + " …\n";
        start += length;
    }
    return shortened;
}

std::string repeat_section(const RunDescription& run) {
    return html_section(
        "To repeat the run",
        fmt::format("<pre id=\"command\">{}</pre>\n<p>All settings follow, and are in "
                    "<a download=\"scene.json\" href=\"{}\">scene.json</a>. That file runs by itself if shapes make "
                    "the volume; voxel data are never copied into a report.</p>\n<pre id=\"settings\">{}</pre>\n",
                    html_text(run.command), data_address("application/json", run.settings),
                    html_text(with_short_lines(run.settings))));
}

}  // namespace

void write_report_page(const Scene& scene, const Result& result, const RunDescription& run, const std::string& slices,
                       std::ostream& stream) {
    stream << page_head << fmt::format("<title>{0}</title>\n</head>\n<body>\n<h1>{0}</h1>\n", html_text(run.session))
           << html_paragraph(fmt::format("{} photons from a {} source in {} voxels of {} mm; seed {}; mcx-cl {}",
                                         result.photons, scene.source.type, fmt::join(scene.volume.size, " × "),
                                         scene.voxel_size, scene.seed, version()))
           << html_section("Slices", html_image(slices, "Slices of the volume through the source"))
           << detector_sections(scene, result) << "<div class=\"columns\">\n"
           << html_section("Energy ledger", html_table(ledger_table(result)))
           << html_section("Absorption", html_table(media_table(scene, result, most_page_rows)))
           << html_section("Device", html_table({.rows = run.device}))
           << html_section("Chunk plan", html_table({.rows = run.plan})) << "</div>\n"
           << repeat_section(run) << "</body>\n</html>\n";
}

}  // namespace mcxcl
