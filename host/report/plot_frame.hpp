// A box on a canvas with a scale along each side.
#pragma once

#include <string>
#include <vector>

#include "canvas.hpp"

namespace mcxcl {

/// `first` is at the left or the bottom, and may be the greater.
struct Scale {
    double first = 0;
    double last = 1;
    bool logarithmic = false;
    std::string title;

    /// 0 at `first` and 1 at `last`.
    [[nodiscard]] double share(double value) const;
};

/// From the greatest of the values down to where only a few positive ones are left, over one to eight decades.
Scale logarithmic_scale(std::vector<double> values);

struct Tick {
    double value = 0;
    std::string label;  ///< empty for a minor one
};

/// Round values, with about `most` labels or fewer.
std::vector<Tick> ticks_of(const Scale& scale, double most);

struct PlotFrame {
    /// The room that a vertical scale and a horizontal one take beside the box.
    static constexpr double side_margin = 62;
    static constexpr double bottom_margin = 42;

    Box box;
    Scale across;
    Scale up;

    [[nodiscard]] Point point(double horizontal, double vertical) const;
    void draw_grid(Canvas& canvas) const;
    void draw_border(Canvas& canvas, Pen pen = {colour::faint_ink}) const;
    void draw_horizontal_scale(Canvas& canvas) const;
    void draw_vertical_scale(Canvas& canvas, bool on_the_right = false) const;
};

}  // namespace mcxcl
