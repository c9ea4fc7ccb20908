#include "validation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scene_limits.hpp"
#include "voxel_range.hpp"

namespace mcxcl {

namespace {

/// One optical property, in the media table and voxel by voxel.
struct Property {
    const char* name;
    float Medium::*in_medium;
    const std::vector<float>& in_voxels;
    Interval range;
};

void check_optics(const Scene& scene, Voxels voxels) {
    allowed::voxel_size.require("Domain.LengthUnit", scene.voxel_size);
    const auto& volume = scene.volume;
    const Interval coefficient{0, allowed::optical_depth.most / scene.voxel_size};
    for (const auto& property :
         {Property{"mua", &Medium::mua, volume.mua, coefficient},
          Property{"mus", &Medium::mus, volume.mus, coefficient}, Property{"g", &Medium::g, volume.g, allowed::cosine},
          Property{"n", &Medium::n, volume.n, allowed::index}}) {
        for (std::size_t row = 0; row < scene.media.size(); ++row) {
            property.range.require(fmt::format("Domain.Media[{}].{}", row, property.name),
                                   scene.media[row].*property.in_medium);
        }
        const auto values = voxels == Voxels::unchecked ? std::span(property.in_voxels) : std::span<const float>();
        const auto bad = std::ranges::find_if_not(values, [&](float value) { return property.range.contains(value); });
        if (bad != values.end()) {
            const auto voxel = voxel_name(volume.size, static_cast<std::uint64_t>(bad - values.begin()));
            property.range.require(fmt::format("{} of voxel {}", property.name, voxel), *bad);
        }
    }
}

template <typename Values, typename Label>
std::uint32_t check_rows_exist(const Scene& scene, const Values& values, Label label_of) {
    decltype(label_of(values.front())) largest = 0;
    for (const auto& value : values) {
        largest = std::max(largest, label_of(value));
    }
    if (largest >= scene.media.size()) {
        const auto voxel = static_cast<std::uint64_t>(std::ranges::find(values, largest, label_of) - values.begin());
        throw InvalidValue("Domain.Media", "has {} rows, but voxel {} has label {}; each label from 0 needs a row",
                           scene.media.size(), voxel_name(scene.volume.size, voxel), std::uint32_t{largest});
    }
    return largest;
}

/// Returns the largest upper label.
std::uint32_t check_splits(const Scene& scene) {
    const auto& volume = scene.volume;
    if (volume.splits.empty()) {
        return 0;
    }
    if (volume.splits.size() != volume.voxel_count()) {
        throw InvalidValue("Domain", "has {} splits for {} voxels", volume.splits.size(), volume.voxel_count());
    }
    const auto bad = std::ranges::find_if(volume.splits, [](const Split& split) {
        const auto& normal = split.normal;
        return split.upper != 0 && std::abs(std::hypot(normal[0], normal[1], normal[2]) - Split::unit) > 4;
    });
    if (bad != volume.splits.end()) {
        throw InvalidValue("Domain", "has a split in voxel {} whose normal is no unit vector",
                           voxel_name(volume.size, static_cast<std::uint64_t>(bad - volume.splits.begin())));
    }
    return check_rows_exist(scene, volume.splits, [](const Split& split) { return split.upper; });
}

void check_volume(const Scene& scene) {
    const auto& volume = scene.volume;
    for (const auto axis_length : volume.size) {
        allowed::axis_length.require("Domain.Dim", axis_length);
    }
    if (!volume.mixtures.empty()) {
        check_rows_exist(scene, volume.mixtures, [](const Mixture& mixture) { return mixture.other; });
    }
    const auto largest = std::visit(
        [&](const auto& labels) { return check_rows_exist(scene, labels, [](auto label) { return label; }); },
        volume.labels);
    if (std::max(largest, check_splits(scene)) == 0) {
        throw InvalidValue("Domain", "has label 0 in every voxel, so there is no tissue for the source to enter");
    }
}

void check_quantiles(const std::string& key, std::span<const float> table, Interval range) {
    for (std::size_t entry = 0; entry < table.size(); ++entry) {
        const Interval remaining{entry == 0 ? range.least : table[entry - 1], range.most};
        if (!remaining.contains(table[entry])) {
            throw InvalidValue(fmt::format("{}[{}]", key, entry), "is {}, but the values must be {} and never decrease",
                               table[entry], range.text());
        }
    }
}

bool is_closed(const Scene& scene) {
    for (std::size_t face = 0; face < scene.faces.size(); ++face) {
        const auto boundary = scene.faces.at(face).boundary;
        const bool unreachable = scene.flat_axis() == static_cast<int>(face % 3);
        if (boundary != Boundary::mirror && boundary != Boundary::cyclic && !unreachable) {
            return false;
        }
    }
    return std::visit([](const auto& labels) { return std::ranges::count(labels, 0U) == 0; }, scene.volume.labels);
}

/// A photon ends when it has no weight left, unless its path is being recorded; roulette ends that one too.
bool ends_by_absorption(const Scene& scene) {
    const auto& volume = scene.volume;
    bool absorbs = false;
    for (std::uint64_t voxel = 0, end = volume.voxel_count(); voxel < end && !absorbs; ++voxel) {
        absorbs = (volume.mua.empty() ? scene.media[volume.label(voxel)].mua : volume.mua[voxel]) > 0;
    }
    return absorbs && (scene.roulette_weight > 0 || (!scene.has_detectors() && scene.recording.trajectory_points == 0));
}

void check_time(const Scene& scene) {
    const auto& gates = scene.gates;
    allowed::time.require("Forward.T0", gates.start);
    allowed::gate_width.require("Forward.Dt", gates.width);
    allowed::gate_count.require("the number of gates", gates.count);
    const double end = gates.start + gates.count * gates.width;
    if (end <= 0) {
        throw InvalidValue(
            "Forward.T1", "is {:g} when rounded to whole gates, but must be later than 0, when the photons start", end);
    }
    const double path = end * light_speed / scene.voxel_size;
    if (!allowed::trapped_path.contains(path) && is_closed(scene) && !ends_by_absorption(scene)) {
        throw InvalidValue("Forward.T1",
                           "is {:g} s, in which a photon that cannot leave these boundaries crosses {:.3g} voxels; the "
                           "limit is {:g}. Shorten the window, or give the scene absorption and a MinEnergy",
                           end, path, allowed::trapped_path.most);
    }
}

void check_power(const Recording& recording) {
    if (!recording.power || !recording.volume) {
        return;
    }
    if (recording.normalization == Normalization::none) {
        throw InvalidValue("Session.Power", "cannot scale raw sums; leave it out, or set DoNormalize (-U) to 1");
    }
    if (recording.quantity == Quantity::path_length) {
        throw InvalidValue("Session.Power", "cannot scale path lengths; OutputType (-O) must be x, f or e");
    }
}

Warnings check_detectors(const Scene& scene) {
    const auto sources = static_cast<double>(scene.source.active_emitters().size());
    if (scene.detects() && (scene.recording.fields & record_detector) != 0 &&
        !allowed::recorded_sources.contains(sources)) {
        throw InvalidValue("Optode.Source.Pos",
                           "has {} rows, but detected photons can tell only {} sources apart; use "
                           "-d 0, or --srcid for one at a time",
                           sources, allowed::recorded_sources.most);
    }
    if (!allowed::optode_count.contains(static_cast<double>(scene.detectors.size()))) {
        throw InvalidValue("Optode.Detector", "has {} entries, but may have {}", scene.detectors.size(),
                           allowed::optode_count.text());
    }
    Warnings warnings;
    for (std::size_t index = 0; index < scene.detectors.size(); ++index) {
        const auto& detector = scene.detectors[index];
        const auto key = fmt::format("Optode.Detector[{}]", index);
        for (const auto coordinate : detector.position) {
            allowed::coordinate.require(key + ".Pos", coordinate);
        }
        allowed::coordinate.require(key + ".R", detector.radius);
        if (scene.has_detectors() && !touches_surface(scene.volume, detector)) {
            warnings.push_back(
                fmt::format("detector {} is not located on an interface, so it will detect nothing", index + 1));
        }
    }
    return warnings;
}

bool has_exit_within(const Volume& volume, const Extent& voxel, const Detector& detector) {
    const auto index = voxel_index(volume.size, voxel);
    const bool is_outside = volume.label(index) == 0;
    if (is_outside && (volume.splits.empty() || volume.splits[index].upper == 0)) {
        return false;
    }
    std::array<double, 3> gaps{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double offset = static_cast<double>(detector.position[axis]) - voxel[axis];
        gaps[axis] = offset - std::clamp(offset, 0.0, 1.0);
    }
    // The surface is the plane that splits this voxel.
    if (is_outside && std::hypot(gaps[0], gaps[1], gaps[2]) < std::abs(detector.radius)) {
        return true;
    }
    for (std::size_t face = 0; face < 6; ++face) {
        const auto axis = face % 3;
        auto neighbour = voxel;
        neighbour[axis] = face < 3 ? voxel[axis] - 1 : voxel[axis] + 1;  // Below 0 wraps to far outside the grid.
        if (neighbour[axis] >= volume.size[axis] || volume.label(voxel_index(volume.size, neighbour)) == 0) {
            const double gap = static_cast<double>(detector.position[axis]) - voxel[axis] - (face < 3 ? 0 : 1);
            if (std::hypot(gap, gaps[(axis + 1) % 3], gaps[(axis + 2) % 3]) < std::abs(detector.radius)) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace

std::string voxel_name(const Extent& size, std::uint64_t voxel) {
    return fmt::format("({}, {}, {})", voxel % size[0], voxel / size[0] % size[1], voxel / size[0] / size[1]);
}

bool touches_surface(const Volume& volume, const Detector& detector) {
    VoxelRange range(volume.size);
    range.clip_around(detector.position, detector.position, std::abs(detector.radius));
    for (auto z = range.first[2]; z < range.end[2]; ++z) {
        for (auto y = range.first[1]; y < range.end[1]; ++y) {
            for (auto x = range.first[0]; x < range.end[0]; ++x) {
                if (has_exit_within(volume, {x, y, z}, detector)) {
                    return true;
                }
            }
        }
    }
    return false;
}

Warnings validate(const Scene& scene, std::span<const std::string> source_types, Voxels voxels) {
    allowed::photons.require("Session.Photons", static_cast<double>(scene.photons));
    check_optics(scene, voxels);
    if (voxels == Voxels::unchecked) {
        check_volume(scene);
    }
    check_time(scene);
    check_power(scene.recording);
    check_quantiles("Domain.InverseCDF", scene.phase_table, allowed::cosine);
    check_quantiles("Optode.Source.AngleInverseCDF", scene.source.launch_angles, {0, 1});
    validate_features(scene);
    validate_source(scene, source_types);
    return check_detectors(scene);
}

}  // namespace mcxcl
