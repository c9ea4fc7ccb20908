#include "error_bars.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "detector_summary.hpp"
#include "output_volume.hpp"

namespace mcxcl {

namespace {

constexpr double unknown_error = std::numeric_limits<double>::infinity();

double only_value(const Field& field) {
    double value = 0;
    field.read(0, std::span(&value, 1));
    return value;
}

double relative_to(double error, double value) {
    return value == 0 ? unknown_error : error / std::abs(value);
}

/// The output leaves negative values raw, and their errors are positive, so these must undo the factor to come.
Field with_raw_reflectance(const Scene& scene, const Result& total, const Field& errors) {
    const OutputVolume volume(scene, total);
    Field corrected(errors.cell_count());
    std::vector<WideInteger> block;
    errors.visit([&](std::uint64_t first, std::span<const WideInteger> sums) {
        block.resize(sums.size());
        total.field.read(first, block);
        for (std::size_t cell = 0; cell < sums.size(); ++cell) {
            // Where reflectance is told by its place, so is its error.
            const bool raw_by_sign =
                volume.stays_raw(first + cell, block[cell].value() < 0) && !volume.stays_raw(first + cell, false);
            block[cell] = raw_by_sign ? WideInteger::truncated(sums[cell].value() / volume.normalizer_of(first + cell))
                                      : sums[cell];
        }
        corrected.add(first, block);
    });
    return corrected;
}

}  // namespace

std::vector<int> targeted_detectors(const Scene& scene) {
    auto numbers = detector_numbers(scene);
    std::erase_if(numbers, [&](int number) {
        const int replayed = scene.replay ? scene.replay->detector : 0;
        const bool is_left_out = replayed > 0 ? number != replayed : replayed < 0 && number == face_detector;
        return is_left_out || (number > 0 && scene.detectors[number - 1].radius <= 0);
    });
    return numbers;
}

double relative_error(const Scene& scene, const RunState& state, bool of_region) {
    if (of_region) {
        return state.region_batches.has_enough_batches()
                   ? relative_to(only_value(state.region_batches.errors(state.region_total, state.total.photons)),
                                 only_value(state.region_total))
                   : unknown_error;
    }
    // With fewer, the error is itself too uncertain to stop on.
    constexpr std::uint64_t fewest_detections = 100;
    double worst = 0;
    for (const int number : targeted_detectors(scene)) {
        const auto detector = summarize_detector(scene, state.total, number);
        if (detector.photons < fewest_detections) {
            return unknown_error;
        }
        worst = std::max(worst, detector.relative_error);
    }
    return worst;
}

std::uint64_t next_error_check(std::uint64_t photons, double error, double target) {
    constexpr std::uint64_t first_check = 1U << 14;
    // The error falls as the root of the photon count. Early estimates are rough, so long steps stop short.
    const double needed = (error / target) * (error / target);
    const double growth = std::min(needed > 2 ? 0.75 * needed : 1.02 * needed, std::isinf(error) ? 4.0 : 16.0);
    return std::max(first_check, static_cast<std::uint64_t>(static_cast<double>(photons) * growth));
}

std::optional<Result> voxel_errors(const Scene& scene, const RunState& state) {
    if (!state.voxel_batches.has_enough_batches()) {
        return std::nullopt;
    }
    const Result& total = state.total;
    auto errors = state.voxel_batches.errors(total.field, total.photons);
    if (scene.recording.normalization == Normalization::except_reflectance) {
        errors = with_raw_reflectance(scene, total, errors);
    }
    return Result{.photons = total.photons,
                  .weight_unit = total.weight_unit,
                  .field_unit = total.field_unit,
                  .ledger = total.ledger,
                  .field = std::move(errors)};
}

}  // namespace mcxcl
