#include "photon_header.hpp"

#include <algorithm>
#include <limits>

#include "output_volume.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

PhotonHeader common_header(const Scene& scene, const Result& result, const OutputSettings& settings) {
    const auto count = split_photon_count(result.photons, settings.repeat);
    return {.media = static_cast<std::uint32_t>(scene.media.size() - 1),
            .detectors = static_cast<std::uint32_t>(scene.detectors.size()),
            .photons_per_repeat = count.photons,
            .voxel_size = static_cast<float>(scene.voxel_size),
            .normalizer = scene.recording.volume ? static_cast<float>(OutputVolume(scene, result).normalizer()) : 1,
            .repeat = count.repeat,
            .patterns = scene.source.pattern_count,
            .sources = static_cast<std::uint32_t>(scene.source.active_emitters().size())};
}

}  // namespace

RepeatedCount split_photon_count(std::uint64_t photons, std::uint32_t repeat) {
    constexpr std::uint64_t largest_count = std::numeric_limits<std::uint32_t>::max();
    constexpr std::uint64_t factors_tried = 100'000;
    const auto fewest = std::max<std::uint64_t>(1, divide_up(photons, largest_count));
    const auto with = [photons](std::uint64_t factor) {
        return RepeatedCount{static_cast<std::uint32_t>((photons + factor / 2) / factor),
                             static_cast<std::uint32_t>(factor)};
    };
    if (repeat >= fewest && photons % repeat == 0) {
        return with(repeat);
    }
    for (auto factor = fewest; factor < fewest + factors_tried; ++factor) {
        if (photons % factor == 0) {
            return with(factor);
        }
    }
    return with(fewest);
}

PhotonHeader detection_header(const Scene& scene, const Result& result, const OutputSettings& settings,
                              std::uint64_t rows) {
    auto header = common_header(scene, result, settings);
    header.columns = detection_columns(scene);
    header.detected = header.rows = static_cast<std::uint32_t>(rows);
    header.seed_bytes = settings.save_seeds ? sizeof(PhotonSeed) : 0;
    header.fields = scene.recording.fields;
    return header;
}

PhotonHeader trajectory_header(const Scene& scene, const Result& result, const OutputSettings& settings) {
    auto header = common_header(scene, result, settings);
    header.columns = trajectory_columns;
    header.rows = static_cast<std::uint32_t>(result.trajectories.rows());
    // With any other flags, MCX's loaders would scale some columns as if they were partial paths.
    header.fields = record_detector;
    return header;
}

}  // namespace mcxcl
