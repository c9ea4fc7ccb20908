#include "plot_frame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace mcxcl {

namespace {

constexpr double points_between_columns = 52;
constexpr double points_between_rows = 34;

std::vector<Tick> linear_ticks(double low, double high, double most) {
    const double least_step = (high - low) / std::max(most, 2.5);
    const double decade = std::pow(10, std::floor(std::log10(least_step)));
    double step = 10 * decade;
    for (const double factor : {5, 2, 1}) {
        step = factor * decade >= least_step ? factor * decade : step;
    }
    constexpr double rounding = 1e-6;
    std::vector<Tick> ticks;
    const auto last = std::llround(std::floor(high / step + rounding));
    for (auto index = std::llround(std::ceil(low / step - rounding)); index <= last; ++index) {
        const double value = static_cast<double>(index) * step;
        ticks.push_back({value, fmt::format("{:.7g}", value)});
    }
    return ticks;
}

std::vector<Tick> logarithmic_ticks(double low, double high, double most) {
    const double decades = std::log10(high / low);
    const int labelled_every = static_cast<int>(std::ceil(decades / std::max(1.5 * most, 1.0)));
    std::vector<Tick> ticks;
    for (auto exponent = static_cast<int>(std::floor(std::log10(low))); exponent <= std::log10(high); ++exponent) {
        for (int digit = 1; digit < 10; ++digit) {
            Tick tick{digit * std::pow(10, exponent)};
            if (digit == 1 && exponent % labelled_every == 0) {
                tick.label = fmt::format("10^{}", exponent);
            } else if (digit == 3 && decades < 2) {
                tick.label = fmt::format("3·10^{}", exponent);
            }
            if (tick.value >= low && tick.value <= high) {
                ticks.push_back(tick);
            }
        }
    }
    return ticks;
}

}  // namespace

double Scale::share(double value) const {
    return logarithmic ? std::log(value / first) / std::log(last / first) : (value - first) / (last - first);
}

Scale logarithmic_scale(std::vector<double> values) {
    std::erase_if(values, [](double value) { return !(value > 0 && std::isfinite(value)); });
    if (values.empty()) {
        return {0.1, 1, true};
    }
    const double top = std::ranges::max(values);
    // The faintest values are single photons that clip a corner, and would waste most of the scale.
    const auto faint = values.begin() + std::ssize(values) / 50;
    std::ranges::nth_element(values, faint);
    return {std::clamp(*faint, top * 1e-8, top / 10), top, true};
}

std::vector<Tick> ticks_of(const Scale& scale, double most) {
    const double low = std::min(scale.first, scale.last);
    const double high = std::max(scale.first, scale.last);
    if (!(high > low)) {
        return {};
    }
    return scale.logarithmic ? logarithmic_ticks(low, high, most) : linear_ticks(low, high, most);
}

Point PlotFrame::point(double horizontal, double vertical) const {
    return {box.left + across.share(horizontal) * box.width, box.bottom() - up.share(vertical) * box.height};
}

void PlotFrame::draw_grid(Canvas& canvas) const {
    for (const Tick& tick : ticks_of(across, box.width / points_between_columns)) {
        canvas.line({point(tick.value, up.first), point(tick.value, up.last)}, {colour::grid});
    }
    for (const Tick& tick : ticks_of(up, box.height / points_between_rows)) {
        if (!tick.label.empty()) {
            canvas.line({point(across.first, tick.value), point(across.last, tick.value)}, {colour::grid});
        }
    }
}

void PlotFrame::draw_border(Canvas& canvas, Pen pen) const {
    const Point start{box.left, box.top};
    canvas.line({start, {box.right(), box.top}, {box.right(), box.bottom()}, {box.left, box.bottom()}, start}, pen);
}

void PlotFrame::draw_horizontal_scale(Canvas& canvas) const {
    for (const Tick& tick : ticks_of(across, box.width / points_between_columns)) {
        const Point at = point(tick.value, up.first);
        canvas.line({at, {at.x, at.y + 4}}, {colour::faint_ink});
        canvas.text({at.x, at.y + 14}, tick.label, {.anchor = 0.5, .size = 11});
    }
    canvas.text({box.left + box.width / 2, box.bottom() + 32}, across.title, {.anchor = 0.5});
}

void PlotFrame::draw_vertical_scale(Canvas& canvas, bool on_the_right) const {
    const double outward = on_the_right ? 1 : -1;
    const double side = on_the_right ? box.right() : box.left;
    double widest = 0;
    for (const Tick& tick : ticks_of(up, box.height / points_between_rows)) {
        const double y = point(across.first, tick.value).y;
        canvas.line({{side, y}, {side + outward * (tick.label.empty() ? 2 : 4), y}}, {colour::faint_ink});
        canvas.text({side + outward * 7, y}, tick.label, {.anchor = on_the_right ? 0.0 : 1.0, .size = 11});
        widest = std::max(widest, canvas.text_width(tick.label, 11));
    }
    canvas.text({side + outward * (widest + 18), box.top + box.height / 2}, up.title, {.anchor = 0.5, .upward = true});
}

}  // namespace mcxcl
