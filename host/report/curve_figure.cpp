#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "figures.hpp"
#include "plot_frame.hpp"
#include "result_tables.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

constexpr double nanoseconds = 1e9;
constexpr std::size_t most_steps = 500;

/// Intensity per ns, over steps of `joined` bins.
std::vector<double> curve_steps(const std::vector<double>& curve, std::size_t joined, double bin_width) {
    std::vector<double> steps;
    for (std::size_t first = 0; first < curve.size(); first += joined) {
        const auto bins = std::span(curve).subspan(first, std::min(joined, curve.size() - first));
        double sum = 0;
        for (const double bin : bins) {
            sum += bin;
        }
        steps.push_back(std::abs(sum) / (static_cast<double>(bins.size()) * bin_width * nanoseconds));
    }
    return steps;
}

/// A step below the scale leaves a gap.
void draw_steps(Canvas& canvas, const PlotFrame& frame, const std::vector<double>& steps, double step_width, Pen pen) {
    std::vector<Point> points;
    for (std::size_t step = 0; step <= steps.size(); ++step) {
        if (step == steps.size() || !(steps[step] >= frame.up.first)) {
            canvas.line(points, pen);
            points.clear();
            continue;
        }
        const double start = frame.across.first + static_cast<double>(step) * step_width;
        points.push_back(frame.point(start, steps[step]));
        points.push_back(frame.point(std::min(start + step_width, frame.across.last), steps[step]));
    }
}

constexpr Box curve_box{PlotFrame::side_margin + 16, 14, 880, 300};

/// `draw` gets a detector's place in the list, and its pen.
std::string detector_figure(const PlotFrame& frame, const std::vector<int>& detectors,
                            const std::function<void(Canvas&, std::size_t, Pen)>& draw) {
    Canvas canvas(frame.box.right() + 150, frame.box.bottom() + PlotFrame::bottom_margin + 6);
    frame.draw_grid(canvas);
    for (std::size_t index = 0; index < detectors.size(); ++index) {
        const Pen pen{category_colour(index), 1.6};
        draw(canvas, index, pen);
        const Point key{frame.box.right() + 16, frame.box.top + 8 + 20.0 * static_cast<double>(index)};
        canvas.line({key, {key.x + 18, key.y}}, {pen.colour, 3});
        canvas.text({key.x + 24, key.y},
                    (detectors[index] == face_detector ? "" : "detector ") + detector_name(detectors[index]));
    }
    frame.draw_border(canvas);
    frame.draw_horizontal_scale(canvas);
    frame.draw_vertical_scale(canvas);
    return canvas.png();
}

}  // namespace

std::string curve_figure(const Scene& scene, const Result& result) {
    const Gates bins = time_bins(scene);
    const std::size_t joined = divide_up(bins.count, most_steps);
    const auto detectors = brightest_detectors(scene, result, distinct_colours);
    std::vector<std::vector<double>> curves;
    std::vector<double> values;
    for (const int detector : detectors) {
        curves.push_back(curve_steps(summarize_detector(scene, result, detector).curve, joined, bins.width));
        values.insert(values.end(), curves.back().begin(), curves.back().end());
    }
    const Scale heights = logarithmic_scale(std::move(values));
    const PlotFrame frame{
        curve_box,
        {bins.start * nanoseconds, (bins.start + bins.count * bins.width) * nanoseconds, false, "time of flight (ns)"},
        {heights.first / 1.5, heights.last * 1.5, true, "intensity per ns"}};
    return detector_figure(frame, detectors, [&](Canvas& canvas, std::size_t index, Pen pen) {
        draw_steps(canvas, frame, curves[index], static_cast<double>(joined) * bins.width * nanoseconds, pen);
    });
}

std::string correlation_figure(const Scene& scene, const Result& result) {
    const auto& lags = scene.recording.correlation.value().lags;
    std::map<double, std::size_t> shown;
    for (std::size_t place = 0; place < lags.size(); ++place) {
        if (lags[place] > 0) {
            shown.emplace(lags[place], place);
        }
    }
    const double shortest = shown.empty() ? 1 : shown.begin()->first;
    const double longest = shown.empty() ? 1 : shown.rbegin()->first;
    const PlotFrame frame{
        curve_box, {shortest, std::max(longest, 10 * shortest), true, "lag (s)"}, {-0.02, 1.02, false, "g1"}};
    const auto detectors = brightest_detectors(scene, result, distinct_colours);
    return detector_figure(frame, detectors, [&](Canvas& canvas, std::size_t index, Pen pen) {
        constexpr std::size_t most_marked_lags = 30;
        const auto g1 = summarize_detector(scene, result, detectors[index]).g1;
        std::vector<Point> points;
        for (const auto& [lag, place] : shown) {
            if (std::isfinite(g1[place])) {
                points.push_back(frame.point(lag, g1[place]));
            }
        }
        canvas.line(points, pen);
        for (std::size_t place = 0; points.size() <= most_marked_lags && place < points.size(); ++place) {
            canvas.circle(points[place], 2, pen);
        }
    });
}

}  // namespace mcxcl
