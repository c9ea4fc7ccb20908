#include "volume_files.hpp"

#include <algorithm>
#include <cmath>

#include "input_text.hpp"

namespace mcxcl {

std::uint64_t bytes_left(std::istream& stream) {
    const auto start = stream.tellg();
    const auto end = stream.seekg(0, std::ios::end).tellg();
    if (!stream.seekg(start)) {
        throw InputError("it must be an ordinary file, whose length can be known");
    }
    return static_cast<std::uint64_t>(end - start);
}

void read_rest(std::istream& stream, NumericArray& array, std::string_view expectation) {
    if (const auto left = bytes_left(stream); left != array.declared_bytes()) {
        throw InputError("it has {} bytes of data, but {} takes {} bytes", left, expectation, array.declared_bytes());
    }
    array.allocate();
    if (!stream.read(reinterpret_cast<char*>(array.bytes.data()), static_cast<std::streamsize>(array.bytes.size()))) {
        throw InputError("it cannot be read to its end");
    }
}

void set_geometry(VolumeImage& image, std::span<const double> edges, std::optional<Placement> placement, double unit) {
    if (!edges.empty()) {
        auto& scaled = image.voxel_edges.emplace();
        for (std::size_t axis = 0; axis < scaled.size(); ++axis) {
            const double edge = edges[std::min(axis, edges.size() - 1)];
            scaled.at(axis) = shortest_decimal(static_cast<float>(std::abs(edge) * unit));
        }
    }
    if (placement) {
        for (auto& row : placement->affine) {
            std::ranges::transform(row, row.begin(), [unit](double entry) { return entry * unit; });
            if (!std::ranges::all_of(row, [](double entry) { return std::abs(entry) <= 1e30; })) {
                throw InputError("the affine of its header is not finite");
            }
        }
        placement->space = std::clamp(placement->space, 1, 5);
        image.placement = placement;
    }
}

}  // namespace mcxcl
