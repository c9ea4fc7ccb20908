#include "canvas.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "cairo_imports.hpp"
#include "error.hpp"

namespace mcxcl {

namespace {

using Surface = std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)>;

int whole_pixels(double points) {
    return static_cast<int>(std::lround(points * Canvas::pixels_per_point));
}

void choose_colour(cairo_t* cairo, Colour colour) {
    cairo_set_source_rgb(cairo, (colour >> 16 & 0xff) / 255.0, (colour >> 8 & 0xff) / 255.0, (colour & 0xff) / 255.0);
}

void choose_pen(cairo_t* cairo, Pen pen) {
    constexpr std::array<double, 2> dashes{2.5, 2.5};
    choose_colour(cairo, pen.colour);
    cairo_set_line_width(cairo, pen.width);
    cairo_set_dash(cairo, dashes.data(), pen.dashed ? dashes.size() : 0, 0);
}

void trace_points(cairo_t* cairo, const std::vector<Point>& points) {
    cairo_new_path(cairo);
    for (const Point point : points) {
        cairo_line_to(cairo, point.x, point.y);
    }
}

/// Makes the outlines of the text the current path, from the origin on. Returns its width.
double trace_text(cairo_t* cairo, const std::string& text, double size) {
    double width = 0;
    const auto trace = [&](const std::string& run, double run_size, double rise) {
        cairo_set_font_size(cairo, run_size);
        cairo_move_to(cairo, width, 0.36 * size - rise);
        cairo_text_path(cairo, run.c_str());
        cairo_get_current_point(cairo, &width, nullptr);
    };
    cairo_new_path(cairo);
    for (std::size_t start = 0; start < text.size();) {
        const auto caret = std::min(text.find('^', start), text.size());
        trace(text.substr(start, caret - start), size, 0);
        start = std::min(text.find_first_not_of("^-0123456789", caret), text.size());
        if (start > caret) {
            trace(text.substr(caret + 1, start - caret - 1), 0.75 * size, 0.4 * size);
        }
    }
    return width;
}

}  // namespace

struct Canvas::Drawing {
    Surface surface;
    std::unique_ptr<cairo_t, void (*)(cairo_t*)> owner{cairo_create(surface.get()), cairo_destroy};
    cairo_t* cairo = owner.get();
};

Canvas::Canvas(double width, double height)
    : drawing_(new Drawing{{cairo_image_surface_create(CAIRO_FORMAT_RGB24, whole_pixels(width), whole_pixels(height)),
                            cairo_surface_destroy}}) {
    auto* cairo = drawing_->cairo;
    cairo_scale(cairo, pixels_per_point, pixels_per_point);
    cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    choose_colour(cairo, colour::paper);
    cairo_paint(cairo);
}

Canvas::~Canvas() = default;

void Canvas::line(const std::vector<Point>& points, Pen pen) {
    trace_points(drawing_->cairo, points);
    choose_pen(drawing_->cairo, pen);
    cairo_stroke(drawing_->cairo);
}

void Canvas::polygon(const std::vector<Point>& corners, Colour fill, Pen rim) {
    auto* cairo = drawing_->cairo;
    trace_points(cairo, corners);
    cairo_close_path(cairo);
    choose_colour(cairo, fill);
    cairo_fill_preserve(cairo);
    choose_pen(cairo, rim);
    cairo_stroke(cairo);
}

void Canvas::circle(Point centre, double radius, Pen pen) {
    cairo_new_path(drawing_->cairo);
    cairo_arc(drawing_->cairo, centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
    choose_pen(drawing_->cairo, pen);
    cairo_stroke(drawing_->cairo);
}

void Canvas::fill(Box box, Colour colour) {
    cairo_new_path(drawing_->cairo);
    cairo_rectangle(drawing_->cairo, box.left, box.top, box.width, box.height);
    choose_colour(drawing_->cairo, colour);
    cairo_fill(drawing_->cairo);
}

void Canvas::text(Point at, const std::string& text, Lettering lettering) {
    auto* cairo = drawing_->cairo;
    const double width = text_width(text, lettering.size);
    cairo_save(cairo);
    cairo_translate(cairo, at.x, at.y);
    cairo_rotate(cairo, lettering.upward ? -std::numbers::pi / 2 : 0);
    cairo_translate(cairo, -lettering.anchor * width, 0);
    trace_text(cairo, text, lettering.size);
    if (lettering.haloed) {
        choose_pen(cairo, {colour::ink, 2.5});
        cairo_stroke_preserve(cairo);
    }
    choose_colour(cairo, lettering.colour);
    cairo_fill(cairo);
    cairo_restore(cairo);
}

double Canvas::text_width(const std::string& text, double size) {
    return trace_text(drawing_->cairo, text, size);
}

void Canvas::pixels(Box box, std::span<Colour> values) {
    auto* cairo = drawing_->cairo;
    const int columns = whole_pixels(box.width);
    const Surface image(cairo_image_surface_create_for_data(
                            reinterpret_cast<unsigned char*>(values.data()), CAIRO_FORMAT_RGB24, columns,
                            static_cast<int>(values.size()) / columns, columns * static_cast<int>(sizeof(Colour))),
                        cairo_surface_destroy);
    cairo_save(cairo);
    cairo_identity_matrix(cairo);
    cairo_set_source_surface(cairo, image.get(), whole_pixels(box.left), whole_pixels(box.top));
    cairo_paint(cairo);
    cairo_restore(cairo);
}

void Canvas::clip(Box box) {
    cairo_new_path(drawing_->cairo);
    cairo_rectangle(drawing_->cairo, box.left, box.top, box.width, box.height);
    cairo_clip(drawing_->cairo);
}

void Canvas::unclip() {
    cairo_reset_clip(drawing_->cairo);
}

std::string Canvas::png() const {
    const auto append = [](void* bytes, const unsigned char* data, unsigned count) {
        static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(data), count);
        return CAIRO_STATUS_SUCCESS;
    };
    std::string bytes;
    // Cairo keeps the first failure of any call, and does nothing after it.
    auto status = cairo_status(drawing_->cairo);
    if (status == CAIRO_STATUS_SUCCESS) {
        status = cairo_surface_write_to_png_stream(drawing_->surface.get(), append, &bytes);
    }
    if (status != CAIRO_STATUS_SUCCESS) {
        throw Error("cannot draw the figure: {}", cairo_status_to_string(status));
    }
    return bytes;
}

}  // namespace mcxcl
