#include "device_scene.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <utility>

#include "kernel_source.hpp"
#include "mie_table.hpp"
#include "photon_table.hpp"
#include "result.hpp"
#include "scene_limits.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

static_assert(Field::fraction_bits == -kernel::FINE_EXPONENT);
static_assert(Result::ledger_fraction_bits == -kernel::LEDGER_EXPONENT);
static_assert(int{Split::unit} == kernel::SPLIT_UNIT);
static_assert(face_detector == kernel::FACE_DETECTOR);
static_assert(trajectory_columns == kernel::POINT_CELLS);

/// The least power of two that is no smaller than any value's size. Scaling by it is exact.
template <typename Range, typename Projection = std::identity>
double unit_for(const Range& values, Projection projection = {}) {
    double largest = 0;
    for (const auto& value : values) {
        largest = std::max<double>(largest, std::abs(std::invoke(projection, value)));
    }
    return largest == 0 ? 1 : std::exp2(std::ceil(std::log2(largest)));
}

kernel::EmitterData emitter_data(const Emitter& emitter, float weight) {
    kernel::EmitterData data{.weight = weight, .focal_length = emitter.focal_length};
    const double length =
        std::hypot(double{emitter.direction[0]}, double{emitter.direction[1]}, double{emitter.direction[2]});
    std::ranges::copy(emitter.position, data.position);
    std::ranges::transform(emitter.direction, data.direction,
                           [length](float component) { return static_cast<float>(component / length); });
    std::ranges::copy(emitter.param1, data.param1);
    std::ranges::copy(emitter.param2, data.param2);
    return data;
}

kernel::Columns detection_layout(const Scene& scene) {
    int next = 0;
    const auto place = [&](RecordField field) {
        const int width = scene.detects() ? static_cast<int>(field_columns(scene, field)) : 0;
        next += width;
        return width == 0 ? int{kernel::NO_COLUMN} : next - width;
    };
    kernel::Columns columns{place(record_detector),      place(record_scatter_counts),
                            place(record_partial_paths), place(record_momentum),
                            place(record_exit_position), place(record_exit_direction),
                            place(record_launch_weight), place(record_stokes),
                            kernel::NO_COLUMN,           next};
    const auto append = [&](bool needed, int& group, std::size_t width) {
        if (needed && scene.has_detectors() && group == kernel::NO_COLUMN) {
            group = std::exchange(columns.count, columns.count + static_cast<int>(width));
        }
    };
    append(true, columns.partial_paths, scene.media.size() - 1);
    append(scene.recording.correlation.has_value(), columns.momentum, scene.media.size() - 1);
    append(scene.replay.has_value(), columns.replay, 2);
    return columns;
}

kernel::Word boundary_code(Boundary boundary, bool reflect) {
    switch (boundary) {
        case Boundary::fresnel:
            return kernel::BOUNDARY_FRESNEL;
        case Boundary::absorbing:
            return kernel::BOUNDARY_ABSORBING;
        case Boundary::mirror:
            return kernel::BOUNDARY_MIRROR;
        case Boundary::cyclic:
            return kernel::BOUNDARY_CYCLIC;
        default:
            return reflect ? kernel::BOUNDARY_FRESNEL : kernel::BOUNDARY_ABSORBING;
    }
}

void set_clock(kernel::Job& job, const Scene& scene) {
    // No photon lives to see the cap, which keeps the kernel's sums of times from overflowing.
    const auto ticks = [](double edges) {
        return std::llround(std::min(std::ldexp(edges, -kernel::CLOCK_EXPONENT), 0x1p61));
    };
    const double edges_per_second = light_speed / scene.voxel_size;
    const Gates& gates = scene.gates;
    const double first = gates.start > 0 ? -1 : std::min<double>(std::floor(-gates.start / gates.width), gates.count);
    job.first_gate = static_cast<int>(first);
    job.first_gate_end = ticks((gates.start + (first + 1) * gates.width) * edges_per_second);
    job.gate_width = std::max(ticks(gates.width * edges_per_second), 1LL);
    job.trapped_time = ticks(allowed::trapped_path.most);
}

kernel::Job constant_job(const Scene& scene) {
    const Extent& size = scene.volume.size;
    kernel::Job job{.seed = scene.seed};
    job.grid = {static_cast<int>(size[0]), static_cast<int>(size[1]), static_cast<int>(size[2]),
                static_cast<int>(scene.gates.count)};
    set_clock(job, scene);
    for (unsigned face = 0; face < scene.faces.size(); ++face) {
        job.boundaries |= boundary_code(scene.faces.at(face).boundary, scene.reflect) << (2 * face);
        job.detecting_faces |= scene.faces.at(face).detects ? 1U << face : 0;
    }
    job.columns = detection_layout(scene);
    job.reflect = scene.reflect;
    job.specular = scene.specular;
    job.time_before_entry = scene.time_before_entry;
    job.outside_index = scene.media.front().n;
    job.emitters_apart = scene.source.selection < 0;
    job.isotropic_after = scene.isotropic_after.value_or(0);
    job.flat_axis = scene.flat_axis().value_or(0);
    job.replayed_detector = scene.replay ? scene.replay->detector : 0;
    job.turns_per_edge = static_cast<float>(scene.frequency * scene.voxel_size / light_speed);
    if (scene.polarization) {
        const auto [intensity, q, u, v] = scene.polarization->stokes;
        job.stokes_q = q / intensity;
        job.stokes_u = u / intensity;
        job.stokes_v = v / intensity;
    }
    return job;
}

/// In edges: no less than any photon's time of flight.
double time_unit(const Scene& scene) {
    const double end = (scene.gates.start + scene.gates.count * scene.gates.width) * light_speed / scene.voxel_size;
    return unit_for(std::array{std::min(end, allowed::trapped_path.most)});
}

}  // namespace

DeviceScene::DeviceScene(const Scene& scene)
    : job(constant_job(scene)),
      photon_words(mcxcl::photon_words(scene)),
      mie_bins(mie_table(scene)),
      patterns(scene.source.patterns),
      launch_angles(scene.source.launch_angles),
      forgiven_depths_(forgiven_depths(scene)) {
    for (const Medium& medium : scene.media) {
        media.push_back({per_voxel_edge(medium.mua, scene.voxel_size), per_voxel_edge(medium.mus, scene.voxel_size),
                         medium.g, medium.n});
    }
    if (!scene.phase_table.empty()) {
        phase_table = {-1};
        phase_table.insert(phase_table.end(), scene.phase_table.begin(), scene.phase_table.end());
        phase_table.push_back(1);
    }
    for (const Detector& detector : scene.detectors) {
        detectors.push_back({detector.position[0], detector.position[1], detector.position[2], detector.radius});
    }
    describe_source(scene);
    if (is_timed(scene.recording.quantity)) {
        job.inverse_time_unit = static_cast<float>(1 / time_unit(scene));
        field_unit *= time_unit(scene) * scene.voxel_size / light_speed;
    }
    job.medium_count = media.size();
    job.detector_count = detectors.size();
    job.phase_count = phase_table.size();
    job.mie_bin_count = mie_bins.size() / (media.size() - 1);
    const auto more_energies = scene.source.detector_emitters > 0 ? job.emitter_count : job.pattern_count;
    // Whole cache lines, so that no two copies share one.
    job.energy_columns = divide_up(media.size() + more_energies, 8) * 8;
}

void DeviceScene::describe_source(const Scene& scene) {
    const Source& source = scene.source;
    // A photon that patterns share weighs 1, and the patterns scale its deposits instead.
    const bool shared = source.pattern_count > 1;
    const double emitter_unit = shared ? 1 : unit_for(source.active_emitters(), &Emitter::weight);
    const double pattern_unit = std::max(unit_for(patterns), source.detector_emitters > 0 ? 1.0 : 0.0);
    field_unit = emitter_unit * pattern_unit;
    weight_unit = shared ? 1 : field_unit;
    job.emitter_count = source.active_emitters().size();
    job.first_detector_emitter = job.emitter_count - source.detector_emitters;
    for (const Emitter& emitter : source.active_emitters()) {
        const double unit = emitters.size() < job.first_detector_emitter ? emitter_unit : field_unit;
        emitters.push_back(emitter_data(emitter, shared ? 1 : static_cast<float>(emitter.weight / unit)));
    }
    for (float& value : patterns) {
        value = static_cast<float>(value / pattern_unit);
    }
    job.weight_unit = static_cast<float>(weight_unit);
    job.roulette_weight = static_cast<float>(scene.roulette_weight / weight_unit);
    job.pattern_count = source.pattern_count;
    job.launch_angle_count = launch_angles.size();
}

std::vector<std::span<const std::byte>> DeviceScene::tables() const {
    const auto bytes_of = [](const auto&... lists) { return std::vector{std::as_bytes(std::span(lists))...}; };
    return bytes_of(media, phase_table, mie_bins, emitters, patterns, launch_angles, detectors);
}

std::vector<std::uint64_t> DeviceScene::table_bytes() const {
    std::vector<std::uint64_t> sizes;
    for (const auto bytes : tables()) {
        sizes.push_back(bytes.size());
    }
    return sizes;
}

std::uint64_t DeviceScene::slot_bytes() const {
    return sizeof(kernel::Slot) + (photon_words + job.columns.count) * sizeof(kernel::Word);
}

kernel::StoredPhoton DeviceScene::stored_photon(const StoredPhotons& stored, std::uint64_t photon) const {
    kernel::Arrival arrival{stored.detectors.at(photon)};
    for (std::size_t medium = 1; medium < media.size(); ++medium) {
        arrival = after_path(arrival, media[medium], stored.paths[photon * (media.size() - 1) + medium - 1]);
    }
    const auto group = job.replayed_detector < 0 ? static_cast<std::size_t>(arrival.detector - 1) : 0;
    arrival.depth -= group < forgiven_depths_.size() ? static_cast<float>(forgiven_depths_[group]) : 0;
    const auto [number, seed] = stored.origins[photon];
    return {static_cast<kernel::Word>(number), static_cast<kernel::Word>(number >> 32), seed, arrival};
}

}  // namespace mcxcl
