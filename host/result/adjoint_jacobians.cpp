#include "adjoint_jacobians.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "output_volume.hpp"
#include "parallel.hpp"
#include "sizes.hpp"
#include "tissue_gradient.hpp"

namespace mcxcl {

namespace {

constexpr std::uint64_t run_voxels = 1024;  ///< so that a run's values and derivatives stay in the nearest cache

/// A field of one gate, which is as exact and as sparse as the one it is made from.
Field sum_of_gates(const Field& field, const FieldShape& shape, std::uint64_t voxels) {
    constexpr std::uint64_t task_voxels = 16 * run_voxels;
    const auto tasks_per_volume = divide_up(voxels, task_voxels);
    const auto volumes = shape.slabs() * shape.parts;
    Field totals(volumes * voxels);
    parallel_for(volumes * tasks_per_volume, [&](std::uint64_t task) {
        const auto volume = task / tasks_per_volume;
        const auto voxel = task % tasks_per_volume * task_voxels;
        const auto count = std::min(task_voxels, voxels - voxel);
        std::vector<WideInteger> sums;
        std::vector<WideInteger> one_gate;
        for (std::uint32_t gate = 0; gate < shape.gates; ++gate) {
            if (const auto first = (volume * shape.gates + gate) * voxels + voxel; !field.is_untouched(first, count)) {
                one_gate.resize(count);
                field.read(first, one_gate);
                add_each(sums, one_gate);
            }
        }
        totals.add(volume * voxels + voxel, sums);
    });
    return totals;
}

/// The derivative of each voxel's diffusion coefficient, 1 / (3 mus') in space and 1 / (2 mus') in a plane.
class DiffusionSlope {
public:
    DiffusionSlope(const Scene& scene, AdjointKind kind)
        : scene_(scene), kind_(kind), dimensions_(scene.flat_axis() ? 2 : 3) {
        // The table's quantiles are joined by straight lines, and its ends -1 and 1 cancel.
        const auto& table = scene.phase_table;
        table_cosine_ = std::accumulate(table.begin(), table.end(), 0.0) / static_cast<double>(table.size() + 1);
    }

    /// By mus at a fixed g, or by mus'. It is 0 where nothing scatters.
    [[nodiscard]] double at(std::uint64_t voxel) const {
        const Volume& volume = scene_.volume;
        const Medium& medium = scene_.media[volume.label(voxel)];
        double mus = volume.mus.empty() ? medium.mus : volume.mus[voxel];
        double reduced = reduce(mus, volume.g.empty() ? medium.g : volume.g[voxel]);
        if (!volume.mixtures.empty()) {
            const Medium& other = scene_.media[volume.mixtures[voxel].other];
            const double share = volume.mixtures[voxel].share / double{Mixture::whole_share};
            mus = std::lerp(mus, double{other.mus}, share);
            reduced = std::lerp(reduced, reduce(other.mus, other.g), share);
        }
        return reduced == 0 ? 0 : -1 / (dimensions_ * reduced * (kind_ == AdjointKind::mus ? mus : reduced));
    }

private:
    [[nodiscard]] double reduce(double mus, double g) const {
        return mus * (1 - (scene_.phase_table.empty() ? g : table_cosine_));
    }

    const Scene& scene_;
    AdjointKind kind_;
    double dimensions_;
    double table_cosine_ = 0;
};

}  // namespace

std::uint64_t JacobianShape::cell_count() const {
    return checked_product({voxels, pairs(), kinds, parts});
}

JacobianShape jacobian_shape(const Scene& scene) {
    const Source& source = scene.source;
    return {.voxels = scene.volume.voxel_count(),
            .detectors = source.detector_emitters,
            .sources = static_cast<std::uint32_t>(source.emitters.size()) - source.detector_emitters,
            .kinds = static_cast<std::uint32_t>(scene.recording.adjoint.size()),
            .parts = scene.is_complex() ? 2U : 1U};
}

std::string_view name_of(AdjointKind kind) {
    constexpr std::array<std::string_view, 4> names{"jmua", "jd", "jmus", "jmusp"};
    return names.at(static_cast<std::size_t>(kind));
}

struct AdjointJacobians::Place {
    std::uint64_t voxel;
    std::array<std::uint64_t, 2> emitters;  ///< the source's and the detector's
    AdjointKind kind;
    std::uint32_t part;
};

AdjointJacobians::AdjointJacobians(const Scene& scene, const Result& result)
    : scene_(scene), result_(result), shape_(jacobian_shape(scene)) {
    const OutputVolume volume(scene, result, Normalization::all);
    const FieldShape& fields = volume.shape();
    for (std::uint64_t emitter = 0; emitter < fields.sources; ++emitter) {
        emitter_scales_.push_back(result.field_unit * volume.normalizer_of(emitter * fields.gates * shape_.voxels));
    }
    if (fields.gates > 1) {
        gate_sums_ = sum_of_gates(result.field, fields, shape_.voxels);
    }
}

AdjointJacobians::Place AdjointJacobians::place_of(std::uint64_t cell) const {
    const auto pair = cell / shape_.voxels % shape_.pairs();
    const auto block = cell / shape_.voxels / shape_.pairs();
    return {cell % shape_.voxels,
            {pair / shape_.detectors, shape_.sources + pair % shape_.detectors},
            scene_.recording.adjoint[block % shape_.kinds],
            static_cast<std::uint32_t>(block / shape_.kinds)};
}

std::uint64_t AdjointJacobians::first_cell(std::uint64_t emitter, std::uint32_t part) const {
    return (emitter + part * emitter_scales_.size()) * shape_.voxels;
}

void AdjointJacobians::read(std::uint64_t first, std::span<float> values) const {
    while (!values.empty()) {
        const Place place = place_of(first);
        const auto count = std::min<std::uint64_t>({values.size(), run_voxels, shape_.voxels - place.voxel});
        read_run(place, values.first(count));
        first += count;
        values = values.subspan(count);
    }
}

void AdjointJacobians::read_run(const Place& place, std::span<float> values) const {
    std::vector<double> totals(values.size());
    std::vector<double> of_source(values.size());
    std::vector<double> of_detector(values.size());
    // Adds our part of the product, not conjugated, of what `sample` makes of the two fields.
    const auto add_product = [&](const auto& sample) {
        for (std::uint32_t source_part = 0; source_part < shape_.parts; ++source_part) {
            const std::uint32_t detector_part = source_part ^ place.part;
            sample(first_cell(place.emitters[0], source_part), of_source);
            sample(first_cell(place.emitters[1], detector_part), of_detector);
            const double sign = source_part + detector_part == 2 ? -1 : 1;
            for (std::size_t index = 0; index < totals.size(); ++index) {
                totals[index] += sign * of_source[index] * of_detector[index];
            }
        }
    };
    const double edge = scene_.voxel_size;
    double scale = -edge * emitter_scales_[place.emitters[0]] * emitter_scales_[place.emitters[1]];
    if (place.kind == AdjointKind::mua) {
        add_product([&](std::uint64_t start, std::span<double> run) { fluence().read(start + place.voxel, run); });
        scale *= edge * edge;
    } else {
        const TissueGradient gradient(scene_.volume, place.voxel, values.size());
        for (std::size_t axis = 0; axis < 3; ++axis) {
            add_product(
                [&](std::uint64_t start, std::span<double> run) { gradient.read(fluence(), start, axis, run); });
        }
    }
    if (place.kind == AdjointKind::mus || place.kind == AdjointKind::reduced_mus) {
        const DiffusionSlope slope(scene_, place.kind);
        for (std::size_t index = 0; index < totals.size(); ++index) {
            totals[index] *= totals[index] == 0 ? 0 : slope.at(place.voxel + index);
        }
    }
    // Adding zero turns -0 into 0, which is what untouched cells are written as.
    std::ranges::transform(totals, values.begin(),
                           [scale](double total) { return static_cast<float>(total * scale + 0.0); });
}

bool AdjointJacobians::is_untouched(std::uint64_t first, std::uint64_t count) const {
    for (const auto end = first + count; first < end;) {
        const Place place = place_of(first);
        const auto voxels = std::min(end - first, shape_.voxels - place.voxel);
        const auto reach = place.kind == AdjointKind::mua ? 0 : TissueGradient::reach(scene_.volume);
        const auto low = place.voxel - std::min(place.voxel, reach);
        const auto span = std::min(place.voxel + voxels + reach, shape_.voxels) - low;
        const auto is_dark = [&](std::uint64_t emitter) {
            return fluence().is_untouched(first_cell(emitter, 0) + low, span) &&
                   fluence().is_untouched(first_cell(emitter, shape_.parts - 1) + low, span);
        };
        if (std::ranges::none_of(place.emitters, is_dark)) {
            return false;
        }
        first += voxels;
    }
    return true;
}

}  // namespace mcxcl
