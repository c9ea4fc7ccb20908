#include "tissue_gradient.hpp"

#include <algorithm>

namespace mcxcl {

TissueGradient::TissueGradient(const Volume& volume, std::uint64_t first, std::size_t count)
    : size_(volume.size),
      strides_{1, size_[0], std::uint64_t{size_[0]} * size_[1]},
      voxels_(volume.voxel_count()),
      first_(first) {
    std::visit([&](const auto& labels) { find_edges(labels, count); }, volume.labels);
}

template <typename Label>
void TissueGradient::find_edges(const std::vector<Label>& labels, std::size_t count) {
    std::array<std::uint64_t, 3> position{first_ % size_[0], first_ / size_[0] % size_[1], first_ / strides_[2]};
    const auto examine = [&](std::uint32_t index, std::size_t axis) {
        const auto voxel = first_ + index;
        const auto has_before = [&](std::uint64_t steps) {
            return position[axis] >= steps && labels[voxel - steps * strides_[axis]] != 0;
        };
        const auto has_after = [&](std::uint64_t steps) {
            return position[axis] + steps < size_[axis] && labels[voxel + steps * strides_[axis]] != 0;
        };
        if (!has_before(1)) {
            edges_[axis].push_back({index, 1, static_cast<std::uint8_t>(has_after(1) ? 1 + has_after(2) : 0)});
        } else if (!has_after(1)) {
            edges_[axis].push_back({index, -1, static_cast<std::uint8_t>(1 + has_before(2))});
        }
    };
    for (std::uint32_t index = 0; index < count; ++index) {
        if (labels[first_ + index] == 0) {
            outside_.push_back(index);
        } else {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                examine(index, axis);
            }
        }
        for (std::size_t axis = 0; axis < 3 && ++position[axis] == size_[axis]; ++axis) {
            position[axis] = 0;
        }
    }
}

double TissueGradient::one_sided(const Field& field, std::uint64_t start, std::size_t axis, const Edge& edge) const {
    if (edge.depth == 0) {
        return 0;
    }
    std::array<double, 3> values{};
    const auto line = std::span(values).first(edge.depth + 1);
    const auto cell = start + first_ + edge.index;
    field.read(edge.inwards > 0 ? cell : cell - edge.depth * strides_[axis], line, strides_[axis]);
    if (edge.inwards < 0) {
        std::ranges::reverse(line);
    }
    return edge.inwards * (edge.depth == 1 ? values[1] - values[0] : (4 * values[1] - 3 * values[0] - values[2]) / 2);
}

void TissueGradient::read(const Field& field, std::uint64_t start, std::size_t axis, std::span<double> slopes) const {
    // Voxels with a neighbour past either end of the volume are edges or outside, and get their values below.
    const auto stride = strides_[axis];
    const auto low = std::max(first_, stride);
    const auto high = std::min(first_ + slopes.size(), voxels_ - stride);
    if (low < high) {
        const auto inner = slopes.subspan(low - first_, high - low);
        std::vector<double> before(inner.size());
        field.read(start + low - stride, before);
        field.read(start + low + stride, inner);
        std::ranges::transform(inner, before, inner.begin(),
                               [](double next, double last) { return (next - last) / 2; });
    }
    for (const Edge& edge : edges_[axis]) {
        slopes[edge.index] = one_sided(field, start, axis, edge);
    }
    for (const auto index : outside_) {
        slopes[index] = 0;
    }
}

}  // namespace mcxcl
