// The volume output in physical units. This is the one place where the integer sums become floats.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "result.hpp"
#include "scene.hpp"

namespace mcxcl {

/// A view of a result; the scene and the result must outlive it.
class OutputVolume {
public:
    OutputVolume(const Scene& scene, const Result& result);
    /// With another normalisation than the scene's.
    OutputVolume(const Scene& scene, const Result& result, Normalization normalization);

    [[nodiscard]] const FieldShape& shape() const { return shape_; }
    /// The factor from raw to stored values, MCX's alpha; 1 if the output is not normalised.
    /// Where each slab has its own, this is the last one's, as in MCX.
    [[nodiscard]] double normalizer(std::uint32_t pattern = 0) const;
    /// The factor of this cell's pattern and slab.
    [[nodiscard]] double normalizer_of(std::uint64_t cell) const;
    /// Whether the cell holds reflectance that is to be left without that factor.
    [[nodiscard]] bool stays_raw(std::uint64_t cell, bool is_negative) const;
    /// The stored values from cell `first` on, in the order of FieldShape. Threads may read at once.
    /// With `one_pattern`, the cells of patterns other than the first cell's are skipped.
    void read(std::uint64_t first, std::span<float> values, bool one_pattern = false) const;
    /// Adds the value of every `stride`-th cell from `first` on to `totals`. The cells must be of one pattern
    /// and slab.
    void add_line(std::uint64_t first, std::uint64_t stride, std::span<double> totals) const;
    /// True if these cells are known to be zero without reading them.
    [[nodiscard]] bool is_untouched(std::uint64_t first, std::uint64_t count) const {
        return result_.field.is_untouched(first, count);
    }

private:
    const Volume& volume_;
    const Result& result_;
    FieldShape shape_;
    std::uint64_t slab_cells_;
    std::vector<double> normalizers_;
    /// Reflectance is told by its sign, as in MCX, or by its place where the field itself takes both signs.
    bool raw_negatives_ = false;
    bool raw_outside_ = false;
};

/// Says if volumes of a replay got too little light for its sums to resolve. Throws InputError if all did.
std::optional<std::string> faint_replay_warning(const Scene& scene, const Result& result);

struct PatternEnergy {
    double launched = 0;
    double absorbed = 0;
};

/// The energy of each pattern that shares the photons, or the ledger's if there is only one.
std::vector<PatternEnergy> pattern_energies(const Scene& scene, const Result& result);

/// The ledger's accounts, under the keys that files and Python give them.
std::vector<std::pair<const char*, double>> named_energies(const Result& result);

/// The share of the launched energy that each medium absorbed, from medium 1 on.
std::vector<double> absorbed_shares(const Scene& scene, const Result& result);

}  // namespace mcxcl
