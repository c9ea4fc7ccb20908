#include "encoding.hpp"

#include <algorithm>

#include "error.hpp"

namespace mcxcl {

// A field is its number of cells, then each block that is not all zero, then its number of cells again.
// A block is its first cell, the list of low halves, and the list of high halves, which is empty if all are zero.
void Encoder::put_one(const Field& field) const {
    put(field.cell_count());
    std::vector<std::int64_t> halves;
    field.visit([&](std::uint64_t first, std::span<const WideInteger> sums) {
        halves.resize(sums.size());
        std::ranges::transform(sums, halves.begin(), &WideInteger::low);
        put(first, halves);
        std::ranges::transform(sums, halves.begin(), &WideInteger::high);
        if (std::ranges::all_of(halves, [](std::int64_t half) { return half == 0; })) {
            halves.clear();
        }
        put(halves);
    });
    put(field.cell_count());
}

void Decoder::get_one(Field& field) const {
    const auto cells = next<std::uint64_t>();
    if (field.cell_count() == 0) {
        field = Field(cells);
    }
    std::vector<std::int64_t> low;
    std::vector<std::int64_t> high;
    std::vector<WideInteger> sums;
    for (auto first = next<std::uint64_t>(); first != cells; first = next<std::uint64_t>()) {
        get(low, high);
        if (first > field.cell_count() || low.size() > field.cell_count() - first) {
            throw InputError("a stored result has cells beyond the end of its volume");
        }
        high.resize(low.size());
        sums.resize(low.size());
        for (std::size_t cell = 0; cell < sums.size(); ++cell) {
            sums[cell] = {low[cell], high[cell]};
        }
        field.add(first, sums);
    }
}

void Encoder::put_one(const PhotonTable& table) const {
    put(table.columns, table.photons, table.cells);
}

void Decoder::get_one(PhotonTable& table) const {
    get(table.columns, table.photons, table.cells);
}

void Encoder::put_one(const Result& result) const {
    put(result.photons, result.weight_unit, result.field_unit, result.ledger, result.absorbed_by_medium,
        result.absorbed_by_pattern, result.field, result.detections, result.trajectories);
    put(std::uint64_t{result.detectors.sums().size()});
    for (const auto& [detector, sums] : result.detectors.sums()) {
        put(detector, sums.photons, sums.weight, sums.weight_squared, sums.weighted_time, sums.weighted_paths,
            sums.curve, sums.decay.still, sums.decay.first_bin, sums.decay.bins);
    }
    put(result.slab_weights);
}

void Decoder::get_one(Result& result) const {
    get(result.photons, result.weight_unit, result.field_unit, result.ledger, result.absorbed_by_medium,
        result.absorbed_by_pattern, result.field, result.detections, result.trajectories);
    for (auto left = next<std::uint64_t>(); left > 0; --left) {
        int detector = 0;
        DetectorSums sums;
        get(detector, sums.photons, sums.weight, sums.weight_squared, sums.weighted_time, sums.weighted_paths,
            sums.curve);
        if (version >= 2) {
            get(sums.decay.still, sums.decay.first_bin, sums.decay.bins);
        }
        result.detectors.add(detector, sums);
    }
    if (version >= 2) {
        get(result.slab_weights);
    }
}

}  // namespace mcxcl
