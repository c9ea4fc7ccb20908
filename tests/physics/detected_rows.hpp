// The rows of detected photons, by the names of their cells.
#pragma once

#include "simulated_scenes.hpp"

inline constexpr std::uint32_t all_record_fields = 2 * mcxcl::record_stokes - 1;

/// A view; the scene and the table must outlive it.
struct DetectedRow {
    const mcxcl::Scene& scene;
    const mcxcl::PhotonTable& table;
    std::size_t index;

    [[nodiscard]] double operator()(mcxcl::RecordField field, std::size_t element = 0) const {
        std::size_t column = element;
        for (std::uint32_t before = 1; before < field; before *= 2) {
            column += field_columns(scene, static_cast<mcxcl::RecordField>(before));
        }
        return field == mcxcl::record_scatter_counts ? static_cast<double>(table.row(index)[column])
                                                     : cell_value(table, index, column);
    }

    [[nodiscard]] std::array<double, 3> vector(mcxcl::RecordField field) const {
        return {(*this)(field, 0), (*this)(field, 1), (*this)(field, 2)};
    }
};

inline std::vector<DetectedRow> detected_rows(const mcxcl::Scene& scene, const mcxcl::Result& result) {
    std::vector<DetectedRow> rows;
    for (std::size_t index = 0; index < result.detections.rows(); ++index) {
        rows.push_back({scene, result.detections, index});
    }
    return rows;
}

/// Records all there is to know of every photon that escapes.
inline void detect_everything(mcxcl::Scene& scene) {
    scene.detectors = {{{0, 0, 0}, 1e4F}};
    scene.recording.fields = all_record_fields;
}

/// A mean, with the noise that its own terms show.
class SampleMean {
public:
    void add(double term) {
        sum_ += term;
        squares_ += term * term;
        ++count_;
    }

    [[nodiscard]] double value() const { return sum_ / count_; }
    /// Five standard deviations of the mean.
    [[nodiscard]] double noise() const {
        return 5 * std::sqrt(std::max(squares_ / count_ - value() * value(), 0.0) / count_);
    }

private:
    double sum_ = 0;
    double squares_ = 0;
    double count_ = 0;
};
