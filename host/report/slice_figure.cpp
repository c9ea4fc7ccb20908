#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "figures.hpp"
#include "optode_marks.hpp"
#include "output_volume.hpp"
#include "provenance.hpp"

namespace mcxcl {

namespace {

constexpr std::string_view axis_letters = "xyz";
constexpr double headroom = 66;
constexpr double key_width = 104;
constexpr double least_key_height = 190;
constexpr std::size_t most_marked_sources = 1024;

struct Panel {
    SlicePlane plane;
    PlotFrame frame;
    Slice slice;
};

std::vector<SlicePlane> planes_through(const Scene& scene, const Extent& voxel) {
    std::vector<SlicePlane> planes{{0, 2, voxel[1]}, {1, 2, voxel[0]}, {0, 1, voxel[2]}};
    if (const auto flat = scene.flat_axis()) {
        std::erase_if(planes, [&](SlicePlane plane) { return static_cast<int>(plane.normal()) != *flat; });
    }
    return planes;
}

std::uint32_t pixel_count(double points) {
    return static_cast<std::uint32_t>(points) * Canvas::pixels_per_point;
}

/// The panels share one scale, except that a side too short to see is stretched. The light comes from above.
std::vector<Panel> cut_panels(const Scene& scene, const Result& result, const SourceEntry& source) {
    constexpr double all_widths = 840;
    constexpr double shortest_side = 100;
    const auto planes = planes_through(scene, source.voxel);
    const Extent& grid = scene.volume.size;
    double columns = 0;
    double rows = 0;
    for (const auto plane : planes) {
        columns += grid.at(plane.across);
        rows = std::max<double>(rows, grid.at(plane.up));
    }
    const double points_per_voxel = std::min(all_widths / columns, (planes.size() == 1 ? 480 : 380) / rows);
    const auto side = [&](std::size_t axis) {
        return std::max(std::round(grid.at(axis) * points_per_voxel), shortest_side);
    };
    const auto scale = [&](std::size_t axis) {
        return Scale{0, grid.at(axis) * scene.voxel_size, false, fmt::format("{} (mm)", axis_letters[axis])};
    };
    std::vector<Panel> panels;
    double left = 0;
    for (const auto plane : planes) {
        PlotFrame frame{{left + PlotFrame::side_margin, headroom, side(plane.across), side(plane.up)},
                        scale(plane.across),
                        scale(plane.up)};
        if (source.direction.at(plane.up) > 0) {
            std::swap(frame.up.first, frame.up.last);
        }
        left = frame.box.right() + 8;
        panels.push_back(
            {plane, frame,
             cut_slice(scene, result, plane, pixel_count(frame.box.width), pixel_count(frame.box.height))});
    }
    return panels;
}

Colour medium_colour(std::uint32_t label) {
    return mix_colours(category_colour(label - 1), colour::paper, 0.3);
}

std::vector<Colour> cell_colours(const Slice& slice, const Scale& heat) {
    std::vector<Colour> colours(slice.labels.size(), colour::outside);
    for (std::size_t cell = 0; cell < colours.size(); ++cell) {
        if (const auto label = slice.labels[cell]; label != 0) {
            colours[cell] =
                slice.values.empty() ? medium_colour(label) : heat_colour(heat.share(std::abs(slice.values[cell])));
        }
    }
    return colours;
}

/// Outlines are drawn pixel by pixel, so that their cost does not depend on how intricate the tissue is.
void paint_slice(Canvas& canvas, const Panel& panel, const Scale& heat) {
    const Slice& slice = panel.slice;
    const std::size_t width = pixel_count(panel.frame.box.width);
    const std::size_t height = pixel_count(panel.frame.box.height);
    const bool downward = panel.frame.up.first > panel.frame.up.last;
    const auto cell_at = [&](std::size_t x, std::size_t y) {
        const auto row = (2 * std::min(y, height - 1) + 1) * slice.rows / (2 * height);
        const auto column = (2 * std::min(x, width - 1) + 1) * slice.columns / (2 * width);
        return (downward ? row : slice.rows - 1 - row) * slice.columns + column;
    };
    const auto colours = cell_colours(slice, heat);
    std::vector<Colour> pixels;
    for (std::size_t y = 0; y < height; ++y) {
        for (std::size_t x = 0; x < width; ++x) {
            const auto cell = cell_at(x, y);
            const auto differs = [&](std::size_t other) { return slice.labels[other] != slice.labels[cell]; };
            const bool on_outline = differs(cell_at(x + 1, y)) || differs(cell_at(x, y + 1)) ||
                                    (x > 0 && differs(cell_at(x - 1, y))) || (y > 0 && differs(cell_at(x, y - 1)));
            pixels.push_back(on_outline ? mix_colours(colours[cell], colour::paper, 0.42) : colours[cell]);
        }
    }
    canvas.pixels(panel.frame.box, pixels);
}

void draw_colour_bar(Canvas& canvas, Box box, const Scale& heat) {
    const std::size_t height = pixel_count(box.height);
    std::vector<Colour> pixels;
    for (std::size_t y = 0; y < height; ++y) {
        pixels.insert(pixels.end(), pixel_count(box.width),
                      heat_colour(1 - static_cast<double>(y) / static_cast<double>(height - 1)));
    }
    canvas.pixels(box, pixels);
    PlotFrame frame{box};
    frame.up = heat;
    frame.draw_border(canvas);
    frame.draw_vertical_scale(canvas, true);
}

void draw_media_key(Canvas& canvas, Box box, const std::vector<Panel>& panels) {
    std::set<std::uint32_t> labels;
    for (const auto& panel : panels) {
        labels.insert(panel.slice.labels.begin(), panel.slice.labels.end());
    }
    labels.erase(0);
    std::size_t shown = 0;
    for (const auto label : labels) {
        const double top = box.top + 18.0 * static_cast<double>(shown);
        if (shown++ == distinct_colours) {
            canvas.text({box.left, top + 6}, fmt::format("{} more", labels.size() - distinct_colours), {.size = 11});
            break;
        }
        canvas.fill({box.left, top, 12, 12}, medium_colour(label));
        canvas.text({box.left + 17, top + 6}, fmt::format("medium {}", label), {.size = 11});
    }
}

Provenance shown_provenance(const Scene& scene) {
    if (scene.recording.adjoint.empty()) {
        return field_provenance(scene);
    }
    auto first = adjoint_provenance(scene);
    first.quantity = first.quantity.substr(0, first.quantity.find(','));
    first.unit = first.unit.substr(0, first.unit.find(','));
    return first;
}

std::string figure_title(const Scene& scene, bool has_negative_values) {
    if (!scene.recording.volume) {
        return "media (the volume output is not recorded)";
    }
    const FieldShape shape = field_shape(scene);
    const std::string size = scene.is_complex() ? "amplitude of " : "magnitude of ";
    std::string title = (has_negative_values || scene.is_complex() ? size : "") + shown_provenance(scene).label();
    if (scene.is_complex()) {
        title += fmt::format(" at {:g} MHz", scene.frequency / 1e6);
    }
    if (!scene.recording.adjoint.empty()) {
        return title + ", source 1 and detector 1";
    }
    if (shape.detectors > 1) {
        title += fmt::format(", {} detectors as one", shape.detectors);
    }
    if (shape.gates > 1) {
        title += fmt::format(", {} gates as one", shape.gates);
    }
    if (shape.sources > 1) {
        title += fmt::format(", {} sources as one", shape.sources);
    }
    return shape.patterns > 1 ? title + fmt::format(", pattern 1 of {}", shape.patterns) : title;
}

void draw_panel(Canvas& canvas, const Panel& panel, const Scene& scene, const Scale& heat) {
    paint_slice(canvas, panel, heat);
    panel.frame.draw_border(canvas);
    panel.frame.draw_horizontal_scale(canvas);
    panel.frame.draw_vertical_scale(canvas);
    if (!scene.flat_axis()) {
        canvas.text({panel.frame.box.left, headroom - 22},
                    fmt::format("{} = {:.7g} mm", axis_letters[panel.plane.normal()],
                                (panel.plane.index + 0.5) * scene.voxel_size),
                    {.colour = colour::faint_ink});
    }
}

}  // namespace

std::string slice_figure(const Scene& scene, const Result& result) {
    auto emitters = scene.source.active_emitters();
    if (emitters.size() > scene.source.detector_emitters) {
        emitters = emitters.first(emitters.size() - scene.source.detector_emitters);
    }
    std::vector<SourceEntry> sources;
    for (const auto& emitter : emitters.first(std::min(emitters.size(), most_marked_sources))) {
        sources.push_back(source_entry(scene, emitter));
    }
    const auto panels = cut_panels(scene, result, sources.front());
    Box key{panels.back().frame.box.right() + 28, headroom, 14, least_key_height};
    std::vector<double> sizes;
    bool has_negative_values = false;
    for (const auto& panel : panels) {
        key.height = std::max(key.height, panel.frame.box.height);
        for (const double value : panel.slice.values) {
            sizes.push_back(std::abs(value));
            has_negative_values = has_negative_values || value < 0;
        }
    }
    auto heat = logarithmic_scale(std::move(sizes));
    heat.title = shown_provenance(scene).unit;

    const auto title = figure_title(scene, has_negative_values);
    constexpr double title_size = 15;
    const double title_end = PlotFrame::side_margin + Canvas(1, 1).text_width(title, title_size) + 16;
    const double footer = key.bottom() + PlotFrame::bottom_margin + 16;
    Canvas canvas(std::max({key.left + key_width, title_end, 500.0}), footer + 16);
    canvas.text({PlotFrame::side_margin, 19}, title, {.size = title_size});
    for (const auto& panel : panels) {
        draw_panel(canvas, panel, scene, heat);
        draw_optodes(canvas, panel.frame, panel.plane, scene, sources);
    }
    if (scene.recording.volume) {
        draw_colour_bar(canvas, key, heat);
    } else {
        draw_media_key(canvas, key, panels);
    }
    draw_optode_key(canvas, {PlotFrame::side_margin, footer}, scene);
    return canvas.png();
}

}  // namespace mcxcl
