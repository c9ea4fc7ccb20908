// Standard errors from the spread between batches of photons.
//
// From each power of two to the next there are 32 equal batches. A run of n photons uses those from half the largest
// power of two in n onwards, and all earlier photons as one more batch. So it has 33 to 65, and a run that is extended
// ends with the very batches of one that was long from the start.
#pragma once

#include <cstdint>
#include <vector>

#include "encoding.hpp"
#include "field.hpp"

namespace mcxcl {

/// The first boundary after `done` photons that a run of `photons` needs.
std::uint64_t next_batch_boundary(std::uint64_t done, std::uint64_t photons);

class BatchMoments {
public:
    /// Throws MemoryError.
    explicit BatchMoments(std::uint64_t cell_count = 0);

    /// Takes the sums of some photons of the open batch.
    void add(const Field& part);
    /// Ends the open batch at a boundary. `total` holds the sums of all photons so far.
    void close(const Field& total, std::uint64_t photons);

    /// False for a run that was stopped early in its first, long batch.
    [[nodiscard]] bool has_enough_batches() const;
    /// The standard error of each of the sums in `total`.
    [[nodiscard]] Field errors(const Field& total, std::uint64_t photons) const;

    void save(const Encoder& out) const;
    void load(const Decoder& in);

private:
    /// For each cell, the sum over batches of (the batch's sum)^2 / (its photons).
    struct Squares {
        std::uint64_t batches = 0;
        std::vector<double> cells;

        void add(const Field& batch, std::uint64_t photons);
    };

    Squares in_use_;
    Squares upcoming_;  ///< takes over at the next power of two
    Field open_;
    std::uint64_t closed_photons_ = 0;
};

}  // namespace mcxcl
