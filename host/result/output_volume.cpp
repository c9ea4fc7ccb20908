#include "output_volume.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "error.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

/// The stored value of one raw unit, for a weight of 1.
double unit_response(const Scene& scene) {
    if (const auto power = scene.recording.power) {
        // A steady beam shows at once what a pulse yields over all time, so the gate's width plays no part.
        const double edge_in_cm = scene.voxel_size / 10;
        return *power / std::pow(edge_in_cm, scene.recording.quantity == Quantity::energy ? 3 : 2);
    }
    const double face_area = scene.voxel_size * scene.voxel_size;
    const Quantity quantity = scene.recording.quantity;
    if (is_replay_sum(quantity)) {
        return sums_events(quantity) ? 1 : scene.voxel_size;
    }
    if (quantity == Quantity::fluence_rate) {
        return 1 / (face_area * scene.gates.width);
    }
    return quantity == Quantity::fluence ? 1 / face_area : 1;
}

/// Of each pattern, then of each slab. What got no weight has a field of zeros, which any factor leaves alone.
std::vector<double> normalizers_of(const Scene& scene, const Result& result, const FieldShape& shape) {
    std::vector<double> factors;
    const auto add = [&](double response, double weight) { factors.push_back(weight == 0 ? 1 : response / weight); };
    const double response = unit_response(scene);
    const auto energies = pattern_energies(scene, result);
    const bool own_weights = is_replay_sum(scene.recording.quantity) || !scene.recording.adjoint.empty();
    for (std::uint64_t slab = 0; slab < shape.slabs(); ++slab) {
        for (const auto& energy : energies) {
            if (!own_weights) {
                add(scene.recording.power ? response : shape.sources * response, energy.launched);
            } else {
                add(response,
                    result.slab_weights.empty() ? 0 : result.slab_weights.at(slab).value() * result.weight_unit);
            }
        }
    }
    return factors;
}

/// Turns sums into the values of the output.
struct Scaling {
    double unit;
    double scale;
    double negative_scale;

    /// To every `step`-th sum.
    void apply(std::span<const double> sums, std::size_t step, float* values) const {
        // Adding zero turns -0 into 0, which is what untouched cells are written as.
        const auto scaled = [](double raw, double factor) { return static_cast<float>(raw * factor + 0.0); };
        if (step == 1 && negative_scale == scale) {  // the usual case, in a form that compilers vectorise
            std::ranges::transform(sums, values, [&](double sum) { return scaled(sum * unit, scale); });
            return;
        }
        for (std::size_t index = 0; index < sums.size(); index += step) {
            const double raw = sums[index] * unit;
            values[index] = scaled(raw, raw < 0 ? negative_scale : scale);
        }
    }
};

}  // namespace

OutputVolume::OutputVolume(const Scene& scene, const Result& result)
    : OutputVolume(scene, result, scene.recording.normalization) {}

OutputVolume::OutputVolume(const Scene& scene, const Result& result, Normalization normalization)
    : volume_(scene.volume),
      result_(result),
      shape_(field_shape(scene)),
      slab_cells_(shape_.cell_count() / shape_.slabs() / shape_.parts),
      normalizers_(normalizers_of(scene, result, shape_)) {
    if (normalization == Normalization::none) {
        const auto depths = forgiven_depths(scene);
        for (std::size_t index = 0; index < normalizers_.size(); ++index) {
            normalizers_[index] = std::exp(-depths[index % depths.size()]);
        }
    } else if (normalization == Normalization::except_reflectance) {
        raw_negatives_ = !scene.is_complex() && !is_replay_sum(scene.recording.quantity);
        raw_outside_ = !raw_negatives_ && scene.recording.reflectance;
    }
}

std::optional<std::string> faint_replay_warning(const Scene& scene, const Result& result) {
    if (!is_replay_sum(scene.recording.quantity) || !scene.recording.volume) {
        return std::nullopt;
    }
    const auto count_below = [&](double limit) {
        return std::ranges::count_if(result.slab_weights, [limit](const ExactSum& weight) {
            return weight.value() != 0 && std::abs(weight.value()) < limit;
        });
    };
    const auto faint = count_below(faintest_replayed_weight);
    const auto lit = count_below(INFINITY);
    const auto text = fmt::format(
        "in {} of {} volumes the detected light is under {:g} of one photon, which is too faint to sum accurately; "
        "save the photons with -q 1 and replay them with -E, which scales each detector's, one source at a time",
        faint, result.slab_weights.size(), faintest_replayed_weight);
    if (result.detectors.photons() > 0 && faint == lit) {
        throw InputError("Session.OutputType: {}", text);
    }
    return faint > 0 ? std::optional(text) : std::nullopt;
}

double OutputVolume::normalizer(std::uint32_t pattern) const {
    return normalizers_.at(normalizers_.size() - shape_.patterns + pattern);
}

double OutputVolume::normalizer_of(std::uint64_t cell) const {
    return normalizers_[cell % shape_.patterns + cell / slab_cells_ % shape_.slabs() * shape_.patterns];
}

bool OutputVolume::stays_raw(std::uint64_t cell, bool is_negative) const {
    return raw_outside_ ? volume_.label(cell / shape_.patterns % volume_.voxel_count()) == 0
                        : raw_negatives_ && is_negative;
}

void OutputVolume::read(std::uint64_t first, std::span<float> values, bool one_pattern) const {
    const std::uint64_t stride = one_pattern ? shape_.patterns : 1;
    const std::size_t cycle = shape_.patterns / stride;
    std::array<double, 1024> block{};
    while (!values.empty()) {
        const auto left_in_slab = divide_up(slab_cells_ - first % slab_cells_, stride);
        const auto sums = std::span(block).first(std::min<std::uint64_t>({block.size(), values.size(), left_in_slab}));
        result_.field.read(first, sums, stride);
        for (std::size_t start = 0; start < std::min(cycle, sums.size()); ++start) {
            const double scale = normalizer_of(first + start);
            const Scaling scaling{result_.field_unit, scale, raw_negatives_ ? 1 : scale};
            scaling.apply(sums.subspan(start), cycle, &values[start]);
        }
        for (std::size_t index = 0; raw_outside_ && index < sums.size(); ++index) {
            if (sums[index] != 0 && stays_raw(first + index * stride, sums[index] < 0)) {
                values[index] = static_cast<float>(sums[index] * result_.field_unit);
            }
        }
        first += sums.size() * stride;
        values = values.subspan(sums.size());
    }
}

void OutputVolume::add_line(std::uint64_t first, std::uint64_t stride, std::span<double> totals) const {
    const double scale = result_.field_unit * normalizer_of(first);
    std::array<double, 256> block{};
    for (std::size_t done = 0; done < totals.size(); done += block.size()) {
        const auto sums = std::span(block).first(std::min(block.size(), totals.size() - done));
        result_.field.read(first + done * stride, sums, stride);
        for (std::size_t index = 0; index < sums.size(); ++index) {
            totals[done + index] += sums[index] * scale;
        }
    }
}

std::vector<PatternEnergy> pattern_energies(const Scene& scene, const Result& result) {
    const Source& source = scene.source;
    const auto total = result.energies();
    if (source.pattern_count == 1) {
        return {{total.launched, total.absorbed}};
    }
    std::vector<PatternEnergy> energies(source.pattern_count);
    const double per_cell = total.launched * source.pattern_count / static_cast<double>(source.patterns.size());
    for (std::size_t index = 0; index < source.patterns.size(); ++index) {
        energies[index % source.pattern_count].launched += source.patterns[index];
    }
    for (auto& energy : energies) {
        energy.launched *= per_cell;
    }
    const double unit = std::ldexp(result.field_unit, -Result::ledger_fraction_bits);
    for (std::size_t pattern = 0; pattern < result.absorbed_by_pattern.size(); ++pattern) {
        energies[pattern].absorbed = result.absorbed_by_pattern[pattern].value() * unit;
    }
    return energies;
}

std::vector<std::pair<const char*, double>> named_energies(const Result& result) {
    const auto [launched, roulette_gains, absorbed, escaped, timed_out, roulette_losses] = result.energies();
    return {{"launched", launched}, {"roulette_gains", roulette_gains}, {"absorbed", absorbed},
            {"escaped", escaped},   {"timed_out", timed_out},           {"roulette_losses", roulette_losses}};
}

std::vector<double> absorbed_shares(const Scene& scene, const Result& result) {
    const double launched = result.energies().launched;
    auto shares = result.medium_energies();
    shares.resize(scene.media.size());
    shares.erase(shares.begin());
    for (double& share : shares) {
        share = launched == 0 ? 0 : share / launched + 0.0;
    }
    return shares;
}

}  // namespace mcxcl
