#include "photon_table.hpp"

#include <algorithm>
#include <utility>

#include "host_memory.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

void reserve_rows(PhotonTable& table, std::size_t rows) {
    if (rows <= table.photons.capacity()) {
        return;
    }
    rows = std::max(rows, 2 * table.photons.capacity());
    const auto bytes = checked_product({rows, sizeof(std::uint64_t) + table.columns * sizeof(std::uint32_t)});
    if (bytes > mebibyte) {
        require_host_memory(bytes, "the photon records");
    }
    table.photons.reserve(rows);
    table.cells.reserve(rows * table.columns);
}

}  // namespace

std::uint32_t field_columns(const Scene& scene, RecordField field) {
    switch (scene.recording.fields & field) {
        case record_detector:
        case record_launch_weight:
            return 1;
        case record_scatter_counts:
        case record_partial_paths:
        case record_momentum:
            return static_cast<std::uint32_t>(scene.media.size() - 1);
        case record_exit_position:
        case record_exit_direction:
            return 3;
        default:
            return 0;
    }
}

std::uint32_t detection_columns(const Scene& scene) {
    std::uint32_t columns = 0;
    for (std::uint32_t field = record_detector; field <= record_launch_weight; field *= 2) {
        columns += field_columns(scene, static_cast<RecordField>(field));
    }
    return columns;
}

void PhotonTable::append(std::uint64_t photon, std::span<const std::uint32_t> values) {
    reserve_rows(*this, rows() + 1);
    photons.push_back(photon);
    cells.insert(cells.end(), values.begin(), values.end());
}

void PhotonTable::append(PhotonTable&& later) {
    if (photons.empty()) {
        *this = std::move(later);
        return;
    }
    reserve_rows(*this, rows() + later.rows());
    photons.insert(photons.end(), later.photons.begin(), later.photons.end());
    cells.insert(cells.end(), later.cells.begin(), later.cells.end());
}

void PhotonTable::sort() {
    PhotonTable sorted{.columns = columns};
    reserve_rows(sorted, rows());
    std::vector<std::pair<std::uint64_t, std::size_t>> order(rows());
    for (std::size_t index = 0; index < rows(); ++index) {
        order[index] = {photons[index], index};
    }
    std::ranges::sort(order);
    for (const auto& [photon, index] : order) {
        sorted.append(photon, row(index));
    }
    *this = std::move(sorted);
}

void PhotonTable::truncate(std::size_t most_rows) {
    photons.resize(std::min(rows(), most_rows));
    cells.resize(rows() * columns);
}

}  // namespace mcxcl
