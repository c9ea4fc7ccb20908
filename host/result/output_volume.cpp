#include "output_volume.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace mcxcl {

namespace {

/// The stored value of one raw unit, for a launched energy of 1.
double unit_response(const Scene& scene) {
    if (const auto power = scene.recording.power) {
        // A steady beam shows at once what a pulse yields over all time, so the gate's width plays no part.
        const double edge_in_cm = scene.voxel_size / 10;
        return *power / std::pow(edge_in_cm, scene.recording.quantity == Quantity::energy ? 3 : 2);
    }
    const double sources = field_shape(scene).sources;
    const double face_area = scene.voxel_size * scene.voxel_size;
    switch (scene.recording.quantity) {
        case Quantity::fluence_rate:
            return sources * (1 / (face_area * scene.gates.width));
        case Quantity::fluence:
            return sources * (1 / face_area);
        default:
            return sources;
    }
}

}  // namespace

OutputVolume::OutputVolume(const Scene& scene, const Result& result)
    : result_(result),
      shape_(field_shape(scene)),
      raw_reflectance_(scene.recording.normalization == Normalization::except_reflectance) {
    for (const auto& energy : pattern_energies(scene, result)) {
        // A pattern that launched nothing has a field of zeros, which any factor leaves alone.
        const bool raw = scene.recording.normalization == Normalization::none || energy.launched == 0;
        normalizers_.push_back(raw ? 1 : unit_response(scene) / energy.launched);
    }
}

void OutputVolume::read(std::uint64_t first, std::span<float> values, bool one_pattern) const {
    const std::uint64_t stride = one_pattern ? shape_.patterns : 1;
    const std::size_t cycle = shape_.patterns / stride;
    std::array<double, 1024> block{};
    for (std::size_t done = 0; done < values.size(); done += block.size()) {
        const auto sums = std::span(block).first(std::min(block.size(), values.size() - done));
        const auto cell = first + done * stride;
        result_.field.read(cell, sums, stride);
        for (std::size_t start = 0; start < std::min(cycle, sums.size()); ++start) {
            const double scale = normalizers_[(cell + start) % shape_.patterns];
            const double negative_scale = raw_reflectance_ ? 1 : scale;
            for (auto index = start; index < sums.size(); index += cycle) {
                const double raw = sums[index] * result_.field_unit;
                // Adding zero turns -0 into 0, which is what untouched cells are written as.
                values[done + index] = static_cast<float>(raw * (raw < 0 ? negative_scale : scale) + 0.0);
            }
        }
    }
}

void OutputVolume::add_line(std::uint64_t first, std::uint64_t stride, std::span<double> totals) const {
    const double scale = result_.field_unit * normalizers_[first % shape_.patterns];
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
