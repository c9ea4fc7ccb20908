#include "shapes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "host_memory.hpp"
#include "painting.hpp"
#include "sizes.hpp"
#include "vector_algebra.hpp"

namespace mcxcl {

namespace {

template <typename Label>
Labels filled_labels(std::uint64_t count, std::uint32_t fill) {
    require_host_memory(checked_product({count, sizeof(Label)}), fmt::format("a volume of {} voxels", count));
    return std::vector<Label>(count, static_cast<Label>(fill));
}

constexpr auto everywhere = [](const Vector3&) { return true; };

/// Draws one shape. The tests are made in floats, as MCX makes them, so that voxels on an edge fall the same way.
struct Painter {
    Volume& volume;
    Vector3& origin;
    std::uint32_t tag;
    VoxelRange range{volume.size};

    void operator()(const shape::Origin& command) { origin = command.point; }

    void operator()(const shape::Grid& grid) {
        volume = {.size = grid.size};
        volume.labels = make_labels(volume.voxel_count(), tag, tag);
    }

    void operator()(const shape::Sphere& sphere) {
        range.clip_around(sphere.centre, sphere.centre, sphere.radius);
        paint([sphere](const Vector3& point) {
            const auto offset = difference(point, sphere.centre);
            return dot(offset, offset) <= sphere.radius * sphere.radius;
        });
    }

    void operator()(const shape::Box& box) {
        const auto low = difference(box.corner, origin);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            range.clip(axis, low[axis] - 0.5, (low[axis] + box.size[axis]) - 0.5);
        }
        paint(everywhere);
    }

    void operator()(const shape::Subgrid& subgrid) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double first = std::trunc(subgrid.corner[axis] - 1 - origin[axis]);
            range.clip(axis, first, first + subgrid.size[axis]);
        }
        paint(everywhere);
    }

    void operator()(const shape::Cylinder& cylinder) {
        const auto placed = moved(cylinder, origin);
        const auto span = difference(cylinder.end, cylinder.start);
        const float height = length(span);
        const Vector3 axis{span[0] / height, span[1] / height, span[2] / height};
        range.clip_around(placed.start, placed.end, cylinder.radius);
        paint([=, squared_radius = cylinder.radius * cylinder.radius](const Vector3& point) {
            const auto offset = difference(point, placed.start);
            const float along = dot(offset, axis);
            return along >= 0 && along <= height && dot(offset, offset) - along * along <= squared_radius;
        });
    }

    void operator()(const shape::UpperSpace& space) {
        paint([plane = space.coefficients](const Vector3& point) {
            return dot({plane[0], plane[1], plane[2]}, point) > plane[3];
        });
    }

    void operator()(const shape::Slab& slab) {
        const double first = std::trunc(std::max(slab.first - 0.5, 0.0));
        const double end = std::trunc(std::min<double>(slab.last, volume.size.at(slab.axis)));
        range.clip(slab.axis, std::min(first, end), std::max(first, end) - 1);
        paint(everywhere);
    }

    template <typename Inside>
    void paint(const Inside& inside) {
        paint_rows(volume, range, tag, mebibyte, [&]<typename Label>(Label* row, std::uint32_t y, std::uint32_t z) {
            paint_row(row, static_cast<Label>(tag), y, z, inside);
            if (!volume.splits.empty()) {
                paint_row(&volume.splits[voxel_index(volume.size, {0, y, z})], Split{}, y, z, inside);
            }
        });
    }

    /// Everything that the loop reads is a local copy: a store to a byte might otherwise change it.
    template <typename Cell, typename Inside>
    void paint_row(Cell* row, Cell value, std::uint32_t y, std::uint32_t z, Inside inside) const {
        const auto centre = [](auto index) { return static_cast<float>(index) + 0.5F; };
        const auto end = static_cast<int>(range.end[0]);
        for (auto x = static_cast<int>(range.first[0]); x < end; ++x) {
            row[x] = inside({centre(x), centre(y), centre(z)}) ? value : row[x];
        }
    }
};

}  // namespace

Labels make_labels(std::uint64_t count, std::uint32_t largest, std::uint32_t fill) {
    if (largest <= UINT8_MAX) {
        return filled_labels<std::uint8_t>(count, fill);
    }
    return largest <= UINT16_MAX ? filled_labels<std::uint16_t>(count, fill)
                                 : filled_labels<std::uint32_t>(count, fill);
}

void widen_labels(Labels& labels, std::uint32_t largest) {
    std::visit(
        [&]<typename Label>(const std::vector<Label>& narrow) {
            if (largest > std::numeric_limits<Label>::max()) {
                Labels wide = make_labels(narrow.size(), largest);
                std::visit([&](auto& values) { std::copy(narrow.begin(), narrow.end(), values.begin()); }, wide);
                labels = std::move(wide);
            }
        },
        labels);
}

void draw_shape(Volume& volume, const Shape& shape, Vector3& origin) {
    std::visit(Painter{volume, origin, shape.tag}, shape.form);
}

void draw_shapes(Volume& volume, std::span<const Shape> shapes) {
    Vector3 origin{};
    for (const auto& shape : shapes) {
        draw_shape(volume, shape, origin);
    }
}

}  // namespace mcxcl
