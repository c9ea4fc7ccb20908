// What a range of photons yields. The results of consecutive ranges add, exactly.
#pragma once

#include <cstdint>
#include <vector>

#include "detector_tallies.hpp"
#include "field.hpp"
#include "photon_table.hpp"
#include "wide_integer.hpp"

namespace mcxcl {

/// Where the photons' weight went. Each account is summed on its own.
template <typename Number>
struct Accounts {
    Number launched{};
    Number roulette_gains{};
    Number absorbed{};
    Number escaped{};
    Number timed_out{};
    Number roulette_losses{};

    bool operator==(const Accounts&) const = default;
};

struct Result {
    /// The ledger counts in units of 2^-ledger_fraction_bits.
    static constexpr int ledger_fraction_bits = 30;

    std::uint64_t photons = 0;
    /// The weight that 1 stands for, in the ledger and in the field. Both follow from the scene alone.
    /// With field_unit applied, lengths are in voxel edges and times in seconds.
    double weight_unit = 1;
    double field_unit = 1;
    Accounts<WideInteger> ledger;
    std::vector<WideInteger> absorbed_by_medium;  ///< by label; sums to the ledger's absorbed
    /// Only with shared patterns. It has the ledger's quantum and the field's unit.
    std::vector<WideInteger> absorbed_by_pattern;
    /// What each slab of the field is normalised by, in weight_unit: for a replay sum the final weight of its photons,
    /// and for adjoint Jacobians the weight that its emitter launched. Otherwise empty.
    std::vector<ExactSum> slab_weights;
    Field field;  ///< has no cells unless the volume is recorded
    DetectorTallies detectors;
    PhotonTable detections;    ///< in photon order
    PhotonTable trajectories;  ///< in photon order, and each photon's in time order

    /// Adds the result of the photons that follow ours.
    void add(Result&& later);

    [[nodiscard]] Accounts<double> energies() const;
    /// The weight that each medium absorbed, by label.
    [[nodiscard]] std::vector<double> medium_energies() const;
    /// What came in less what went out, per photon of full weight. Only rounding keeps it from zero.
    [[nodiscard]] double imbalance() const;

    bool operator==(const Result&) const = default;
};

}  // namespace mcxcl
