// The few drawing operations that the figures need. Only this file's source knows the drawing library.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "colours.hpp"

namespace mcxcl {

/// In points, from the top left corner.
struct Point {
    double x = 0;
    double y = 0;
};

struct Box {
    double left = 0;
    double top = 0;
    double width = 0;
    double height = 0;

    [[nodiscard]] double right() const { return left + width; }
    [[nodiscard]] double bottom() const { return top + height; }
};

struct Pen {
    Colour colour = colour::ink;
    double width = 1;
    bool dashed = false;
};

struct Lettering {
    double anchor = 0;  ///< the part of the text that lies left of its point: 0, 0.5 or 1
    double size = 12;
    Colour colour = colour::ink;
    bool upward = false;
    bool haloed = false;  ///< with a dark rim, to stand out on any picture
};

class Canvas {
public:
    static constexpr int pixels_per_point = 2;

    Canvas(double width, double height);
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    ~Canvas();

    void line(const std::vector<Point>& points, Pen pen);
    void polygon(const std::vector<Point>& corners, Colour fill, Pen rim);
    void circle(Point centre, double radius, Pen pen);
    void fill(Box box, Colour colour);
    /// `at` is half way up a digit. A caret raises the whole number after it, as in "10^-3" or "cm^2".
    void text(Point at, const std::string& text, Lettering lettering = {});
    [[nodiscard]] double text_width(const std::string& text, double size = 12);
    /// Fills the box with rows of pixels, one for each of the canvas's own.
    void pixels(Box box, std::span<Colour> values);

    /// Until `unclip`, only the inside of the box changes.
    void clip(Box box);
    void unclip();

    /// The bytes of a PNG file.
    [[nodiscard]] std::string png() const;

private:
    struct Drawing;
    std::unique_ptr<Drawing> drawing_;
};

}  // namespace mcxcl
