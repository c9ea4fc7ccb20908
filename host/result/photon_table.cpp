#include "photon_table.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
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

/// A stable order. Photon numbers spread evenly, so buckets of their leading bits leave little to compare.
std::vector<std::size_t> photon_order(std::span<const std::uint64_t> photons) {
    const auto bounds = std::ranges::minmax(photons);
    const auto shift = std::bit_width((bounds.max - bounds.min) / (photons.size() / 2 + 1));
    const auto bucket = [&](std::uint64_t photon) { return (photon - bounds.min) >> shift; };
    std::vector<std::size_t> next(bucket(bounds.max) + 1);
    for (const auto photon : photons) {
        ++next[bucket(photon)];
    }
    std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
    std::vector<std::size_t> order(photons.size());
    for (std::size_t index = 0; index < photons.size(); ++index) {
        order[next[bucket(photons[index])]++] = index;
    }
    std::size_t start = 0;
    for (const auto end : next) {
        std::ranges::sort(order.data() + start, order.data() + end, {},
                          [&](std::size_t index) { return std::pair(photons[index], index); });
        start = end;
    }
    return order;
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
        case record_stokes:
            return scene.polarization ? 4 : 0;
        default:
            return 0;
    }
}

std::uint32_t detection_columns(const Scene& scene) {
    std::uint32_t columns = 0;
    for (std::uint32_t field = record_detector; field <= record_stokes; field *= 2) {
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
    if (std::ranges::is_sorted(photons)) {
        return;
    }
    PhotonTable sorted{.columns = columns};
    reserve_rows(sorted, rows());
    for (const auto index : photon_order(photons)) {
        sorted.append(photons[index], row(index));
    }
    *this = std::move(sorted);
}

void PhotonTable::resize(std::size_t rows) {
    reserve_rows(*this, rows);
    photons.resize(rows);
    cells.resize(rows * columns);
}

void PhotonTable::truncate(std::size_t most_rows) {
    resize(std::min(rows(), most_rows));
}

}  // namespace mcxcl
