#include "split_voxels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "host_memory.hpp"
#include "painting.hpp"
#include "sizes.hpp"
#include "solid.hpp"
#include "vector_algebra.hpp"

namespace mcxcl {

namespace {

/// A share of a voxel that is too small to keep.
constexpr double sliver = 1e-7;

/// One medium of a voxel. The normal points out of it.
struct Portion {
    std::uint32_t label = 0;
    Cover cover;
};

/// Two media share the voxel, unless the portion fills it.
struct Contents {
    Portion portion;
    std::uint32_t rest = 0;
};

Contents reversed(const Contents& contents) {
    const auto& [label, cover] = contents.portion;
    return {{contents.rest, {1 - cover.share, scaled(cover.normal, -1.0), cover.is_slope}}, label};
}

/// The voxel's own label is that of its larger side, unless the other is one that a Split cannot hold, such as 0.
std::pair<std::uint32_t, Split> packed(Contents contents) {
    if (contents.portion.cover.share < 0.5) {
        contents = reversed(contents);
    }
    const auto can_be_upper = [](std::uint32_t label) { return label > 0 && label <= UINT16_MAX; };
    const auto larger = contents.portion.label;
    const bool is_full = contents.portion.cover.share > 1 - sliver && !contents.portion.cover.is_slope;
    if (is_full || larger == contents.rest || !(can_be_upper(larger) || can_be_upper(contents.rest))) {
        return {larger, {}};
    }
    if (!can_be_upper(contents.rest)) {
        contents = reversed(contents);
    }
    const auto fixed = [](double value) { return static_cast<std::int16_t>(std::lround(value * Split::unit)); };
    const auto& normal = contents.portion.cover.normal;
    return {contents.portion.label,
            {.upper = static_cast<std::uint16_t>(contents.rest),
             .normal = {fixed(normal[0]), fixed(normal[1]), fixed(normal[2])},
             .offset = fixed(offset_for_share(normal, contents.portion.cover.share))}};
}

Double3 normal_of(const Split& split) {
    return scaled<double>({1.0 * split.normal[0], 1.0 * split.normal[1], 1.0 * split.normal[2]}, 1.0 / Split::unit);
}

/// Of what the cover leaves of a voxel, the share that is on the upper side of the split.
double upper_share_left(const Split& split, const Cover& cover) {
    const auto normal = normal_of(split);
    const double offset = 1.0 * split.offset / Split::unit;
    const double cover_offset = offset_for_share(cover.normal, cover.share);
    // A rank-1 lattice, which unlike a cubic one resolves planes along the axes to one part in its length.
    constexpr int points = 256;
    int left = 0;
    int upper = 0;
    for (int index = 0; index < points; ++index) {
        const auto coordinate = [index](int stride) { return (index * stride % points + 0.5) / points - 0.5; };
        const Double3 point{coordinate(1), coordinate(75), coordinate(97)};
        const bool is_left = dot(point, cover.normal) > cover_offset;
        left += is_left ? 1 : 0;
        upper += is_left && dot(point, normal) > offset ? 1 : 0;
    }
    if (left > 0) {
        return 1.0 * upper / left;
    }
    const auto far = [&](std::size_t axis) { return std::copysign(0.5, cover.normal[axis]); };
    return dot({far(0), far(1), far(2)}, normal) > offset ? 1 : 0;
}

/// Evenly spread over [0, 1) among neighbours, and the same on every machine.
double dither(const Extent& voxel, std::uint32_t tag) {
    const std::uint32_t turn = voxel[0] * 0xD1B54A33U + voxel[1] * 0xABC98389U + voxel[2] * 0x8CB92BA7U;
    return std::ldexp(turn + tag * 0x9E3779B9U, -32);
}

/// Draws over a voxel that has a plane already, and can keep only one. Of three media the largest keeps its volume.
/// One of the others takes the rest, by odds that keep the volume of each on average, so that thin layers survive.
Contents drawn_over(std::uint32_t lower, const Split& split, const Portion& added, double chance) {
    const auto normal = normal_of(split);
    const double left = 1 - added.cover.share;
    const double upper_left = left * upper_share_left(split, added.cover);
    std::array portions{added, Portion{lower, {left - upper_left, normal}},
                        Portion{split.upper, {upper_left, scaled(normal, -1.0)}}};
    for (const std::size_t side : {1, 2}) {
        if (portions[side].label == added.label) {
            // The two bodies join. The plane follows the one that reaches further beyond the other.
            const double lower_before = share_below(normal, 1.0 * split.offset / Split::unit);
            const double before = side == 1 ? lower_before : 1 - lower_before;
            const Cover joined{added.cover.share + portions[side].cover.share,
                               before > added.cover.share ? portions[side].cover.normal : added.cover.normal};
            return {{added.label, joined}, portions[3 - side].label};
        }
    }
    std::ranges::stable_sort(portions, std::greater{}, [](const Portion& portion) { return portion.cover.share; });
    const double rest = portions[1].cover.share + portions[2].cover.share;
    const auto& winner = portions[chance * rest < portions[2].cover.share ? 2 : 1];
    if (winner.label == added.label) {
        portions[0].cover.normal = scaled(added.cover.normal, -1.0);
    }
    return {portions[0], winner.label};
}

/// Walks along a row in strides as long as the surface is far, so that the work grows with the surface's area.
template <typename Label>
void split_row(Label* labels, Split* splits, Extent voxel, std::uint32_t end, const Solid& solid, std::uint32_t tag) {
    for (auto& x = voxel[0]; x < end;) {
        const Double3 centre{x + 0.5, voxel[1] + 0.5, voxel[2] + 0.5};
        const double distance = solid.distance(centre);
        const double clearance = std::abs(distance) - half_diagonal;
        if (clearance > 0) {
            const auto count = static_cast<std::uint32_t>(std::min<double>(clearance + 1, end - x));
            if (distance < 0) {
                std::fill_n(labels + x, count, static_cast<Label>(tag));
                std::fill_n(splits + x, count, Split{});
            }
            x += count;
            continue;
        }
        const Portion added{tag, solid.cover(centre)};
        if (added.cover.share > sliver || (added.cover.is_slope && splits[x].upper == 0)) {
            const auto [label, split] =
                packed(splits[x].upper == 0 ? Contents{added, labels[x]}
                                            : drawn_over(labels[x], splits[x], added, dither(voxel, tag)));
            labels[x] = static_cast<Label>(label);
            splits[x] = split;
        }
        ++x;
    }
}

void draw_solid(Volume& volume, const VoxelRange& range, const Solid& solid, std::uint32_t tag) {
    if (range.count() == 0) {
        return;
    }
    if (volume.splits.empty()) {
        const auto count = volume.voxel_count();
        require_host_memory(checked_product({count, sizeof(Split)}), fmt::format("splitting {} voxels", count));
        volume.splits.resize(count);
    }
    // Threads pay off from a few thousand cut voxels on.
    paint_rows(volume, range, tag, 32768, [&](auto* labels, std::uint32_t y, std::uint32_t z) {
        auto* const splits = &volume.splits[voxel_index(volume.size, {0, y, z})];
        split_row(labels, splits, {range.first[0], y, z}, range.end[0], solid, tag);
    });
}

}  // namespace

void split_voxels(Volume& volume, std::span<const Shape> shapes) {
    Vector3 origin{};
    for (const auto& command : shapes) {
        const auto* const sphere = std::get_if<shape::Sphere>(&command.form);
        const auto* const cylinder = std::get_if<shape::Cylinder>(&command.form);
        const auto* const space = std::get_if<shape::UpperSpace>(&command.form);
        VoxelRange range(volume.size);
        if (sphere != nullptr) {
            range.clip_around(sphere->centre, sphere->centre, sphere->radius);
            draw_solid(volume, range, Solid(*sphere), command.tag);
        } else if (cylinder != nullptr) {
            const auto placed = moved(*cylinder, origin);
            range.clip_around(placed.start, placed.end, placed.radius);
            draw_solid(volume, range, Solid(placed), command.tag);
        } else if (space != nullptr && space->coefficients != Vector4{0, 0, 0, space->coefficients[3]}) {
            draw_solid(volume, range, Solid(*space), command.tag);
        } else {
            draw_shape(volume, command, origin);
        }
    }
    if (std::ranges::all_of(volume.splits, [](const Split& split) { return split.upper == 0; })) {
        volume.splits = std::vector<Split>();
    }
}

}  // namespace mcxcl
