// The volume output in physical units. This is the one place where the integer sums become floats.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "result.hpp"
#include "scene.hpp"

namespace mcxcl {

/// A view of a result; the scene and the result must outlive it.
class OutputVolume {
public:
    OutputVolume(const Scene& scene, const Result& result);

    [[nodiscard]] const FieldShape& shape() const { return shape_; }
    /// The factor from raw to stored values, MCX's alpha; 1 if the output is not normalised.
    [[nodiscard]] double normalizer(std::uint32_t pattern = 0) const { return normalizers_.at(pattern); }
    /// The stored values from cell `first` on, in the order of FieldShape. Threads may read at once.
    /// With `one_pattern`, the cells of patterns other than the first cell's are skipped.
    void read(std::uint64_t first, std::span<float> values, bool one_pattern = false) const;
    /// Adds the value of every `stride`-th cell from `first` on to `totals`. The cells must be of one pattern.
    void add_line(std::uint64_t first, std::uint64_t stride, std::span<double> totals) const;
    /// True if these cells are known to be zero without reading them.
    [[nodiscard]] bool is_untouched(std::uint64_t first, std::uint64_t count) const {
        return result_.field.is_untouched(first, count);
    }

private:
    const Result& result_;
    FieldShape shape_;
    bool raw_reflectance_;
    std::vector<double> normalizers_;
};

struct PatternEnergy {
    double launched = 0;
    double absorbed = 0;
};

/// The energy of each pattern that shares the photons, or the ledger's if there is only one.
std::vector<PatternEnergy> pattern_energies(const Scene& scene, const Result& result);

/// The share of the launched energy that each medium absorbed, from medium 1 on.
std::vector<double> absorbed_shares(const Scene& scene, const Result& result);

}  // namespace mcxcl
