#include "optode_marks.hpp"

#include <algorithm>
#include <cmath>

namespace mcxcl {

namespace {

constexpr double least_ring_radius = 4;
constexpr std::size_t most_numbered_detectors = 16;

void draw_ring(Canvas& canvas, Point centre, double radius, Colour colour, bool in_plane) {
    canvas.circle(centre, radius, {colour::ink, in_plane ? 3.0 : 2.0, !in_plane});
    canvas.circle(centre, radius, {colour, in_plane ? 1.6 : 1.0, !in_plane});
}

/// `heading` has length 1.
void draw_arrowhead(Canvas& canvas, Point tip, Point heading) {
    constexpr double length = 13;
    constexpr double half_width = 5;
    const Point base{tip.x - length * heading.x, tip.y - length * heading.y};
    canvas.polygon({tip,
                    {base.x - half_width * heading.y, base.y + half_width * heading.x},
                    {base.x + half_width * heading.y, base.y - half_width * heading.x}},
                   colour::source, {colour::ink, 0.8});
}

bool lies_in(const Box& box, Point point) {
    constexpr double slack = 6;
    return point.x >= box.left - slack && point.x <= box.right() + slack && point.y >= box.top - slack &&
           point.y <= box.bottom() + slack;
}

void draw_source(Canvas& canvas, const PlotFrame& frame, SlicePlane plane, const Scene& scene,
                 const SourceEntry& source) {
    const Point tip = frame.point(source.position.at(plane.across) * scene.voxel_size,
                                  source.position.at(plane.up) * scene.voxel_size);
    if (!lies_in(frame.box, tip)) {
        return;
    }
    const double downward = frame.up.first > frame.up.last ? 1 : -1;
    const Point heading{source.direction.at(plane.across), source.direction.at(plane.up) * downward};
    const double length = std::hypot(heading.x, heading.y);
    const bool in_plane = source.voxel.at(plane.normal()) == plane.index;
    if (in_plane && length > 0.2) {
        draw_arrowhead(canvas, tip, {heading.x / length, heading.y / length});
    } else {
        draw_ring(canvas, tip, least_ring_radius, colour::source, in_plane);
    }
}

void draw_detectors(Canvas& canvas, const PlotFrame& frame, SlicePlane plane, const Scene& scene) {
    const double points_per_voxel = std::min(frame.box.width / scene.volume.size.at(plane.across),
                                             frame.box.height / scene.volume.size.at(plane.up));
    for (std::size_t index = 0; index < scene.detectors.size(); ++index) {
        const Detector& detector = scene.detectors[index];
        const Point centre = frame.point(detector.position.at(plane.across) * scene.voxel_size,
                                         detector.position.at(plane.up) * scene.voxel_size);
        const double radius = std::max(detector.radius * points_per_voxel, least_ring_radius);
        if (detector.radius <= 0 || !lies_in(frame.box, centre) || radius > frame.box.width + frame.box.height) {
            continue;
        }
        const bool in_plane =
            std::abs(detector.position.at(plane.normal()) - (plane.index + 0.5)) < detector.radius + 0.5;
        draw_ring(canvas, centre, radius, colour::detector, in_plane);
        if (in_plane && scene.detectors.size() <= most_numbered_detectors) {
            const double offset = 0.7 * radius + 6;
            const double downward = centre.y < frame.box.top + offset + 8 ? 1 : -1;
            canvas.text({centre.x + offset, centre.y + downward * offset}, std::to_string(index + 1),
                        {.anchor = 0.5, .size = 11, .colour = colour::paper, .haloed = true});
        }
    }
}

void draw_detecting_faces(Canvas& canvas, const PlotFrame& frame, SlicePlane plane, const Scene& scene) {
    const double width = scene.volume.size.at(plane.across) * scene.voxel_size;
    const double height = scene.volume.size.at(plane.up) * scene.voxel_size;
    const Pen pen{colour::detector, 3};
    for (const std::size_t side : {0, 1}) {
        const auto far = static_cast<double>(side);
        if (scene.faces.at(plane.across + 3 * side).detects) {
            canvas.line({frame.point(far * width, 0), frame.point(far * width, height)}, pen);
        }
        if (scene.faces.at(plane.up + 3 * side).detects) {
            canvas.line({frame.point(0, far * height), frame.point(width, far * height)}, pen);
        }
    }
}

}  // namespace

void draw_optodes(Canvas& canvas, const PlotFrame& frame, SlicePlane plane, const Scene& scene,
                  std::span<const SourceEntry> sources) {
    // Optodes sit on the surface, so their marks may reach a little beyond the frame.
    constexpr double overhang = 15;
    const Box& box = frame.box;
    canvas.clip({box.left - overhang, box.top - overhang, box.width + 2 * overhang, box.height + 2 * overhang});
    draw_detecting_faces(canvas, frame, plane, scene);
    draw_detectors(canvas, frame, plane, scene);
    for (const auto& source : sources) {
        draw_source(canvas, frame, plane, scene, source);
    }
    canvas.unclip();
}

void draw_optode_key(Canvas& canvas, Point start, const Scene& scene) {
    Point mark{start.x + 6, start.y};
    const auto explain = [&](const std::string& meaning) {
        canvas.text({mark.x + 12, mark.y}, meaning, {.size = 11, .colour = colour::faint_ink});
        mark.x += canvas.text_width(meaning, 11) + 36;
    };
    draw_arrowhead(canvas, {mark.x, mark.y + 6}, {0, 1});
    explain("source");
    if (!scene.detectors.empty()) {
        draw_ring(canvas, mark, least_ring_radius, colour::detector, true);
        explain("detector");
    }
    if (std::ranges::any_of(scene.faces, &Face::detects)) {
        canvas.line({{mark.x - 6, mark.y}, {mark.x + 6, mark.y}}, {colour::detector, 3});
        explain("detecting face");
    }
    if (!scene.flat_axis() && (!scene.detectors.empty() || scene.source.active_emitters().size() > 1)) {
        draw_ring(canvas, mark, least_ring_radius, colour::faint_ink, false);
        explain("off the slice");
    }
}

}  // namespace mcxcl
