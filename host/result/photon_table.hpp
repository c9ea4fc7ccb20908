// Rows that belong to single photons: detections and trajectory points.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scene.hpp"

namespace mcxcl {

/// A trajectory point is: the photon's number from 1 (uint32), x, y, z, weight and source (floats).
inline constexpr std::uint32_t trajectory_columns = 6;

/// With several sources, a detector's cell holds detector + source_step x source, and a detecting face is detector -1.
inline constexpr std::int64_t source_step = 65536;

/// The cells that one group takes in a detected photon's row; 0 if the scene does not record it.
std::uint32_t field_columns(const Scene& scene, RecordField field);
std::uint32_t detection_columns(const Scene& scene);

/// Rows of 4-byte cells, laid out as in MCX's .mch and .mct files: floats, except for counts and indices.
struct PhotonTable {
    std::uint32_t columns = 0;
    std::vector<std::uint64_t> photons;  ///< the number of each row's photon
    std::vector<std::uint32_t> cells;

    [[nodiscard]] std::size_t rows() const { return photons.size(); }
    [[nodiscard]] std::span<const std::uint32_t> row(std::size_t index) const {
        return std::span(cells).subspan(index * columns, columns);
    }

    void append(std::uint64_t photon, std::span<const std::uint32_t> values);
    void append(PhotonTable&& later);
    /// Puts the rows in photon order; those of one photon keep theirs.
    void sort();
    /// Throws MemoryError if the host has no room.
    void resize(std::size_t rows);
    void truncate(std::size_t most_rows);

    bool operator==(const PhotonTable&) const = default;
};

}  // namespace mcxcl
