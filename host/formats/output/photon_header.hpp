// What the files of detected photons and of trajectories hold beside their rows.
#pragma once

#include <array>
#include <cstdint>

#include "output_settings.hpp"
#include "result.hpp"
#include "scene.hpp"

namespace mcxcl {

/// The first 64 bytes of a .mch or .mct file.
struct PhotonHeader {
    std::array<char, 4> magic{'M', 'C', 'X', 'H'};
    std::uint32_t version = 1;
    std::uint32_t media = 0;
    std::uint32_t detectors = 0;
    std::uint32_t columns = 0;
    std::uint32_t photons_per_repeat = 0;
    std::uint32_t detected = 0;
    std::uint32_t rows = 0;
    float voxel_size = 1;
    std::uint32_t seed_bytes = 0;
    float normalizer = 1;
    std::uint32_t repeat = 1;
    std::uint32_t patterns = 1;
    std::uint32_t fields = 0;
    std::uint32_t sources = 1;
    std::uint32_t unused = 0;
};
static_assert(sizeof(PhotonHeader) == 64);

/// All that is needed to trace a photon again. The tag tells it from the generator state that MCX saves.
struct PhotonSeed {
    std::uint64_t photon = 0;
    std::uint32_t seed = 0;
    std::array<char, 4> tag{'M', 'C', 'L', '1'};  ///< ends in the format's version
};
static_assert(sizeof(PhotonSeed) == 16);

struct RepeatedCount {
    std::uint32_t photons = 0;
    std::uint32_t repeat = 1;
};

/// Two factors of a photon count that fit the header, whose readers multiply them. `repeat` is kept if it serves.
/// Where no exact factors are found, their product is off by less than 1e-9 of it, far below a float's precision.
RepeatedCount split_photon_count(std::uint64_t photons, std::uint32_t repeat);

PhotonHeader detection_header(const Scene& scene, const Result& result, const OutputSettings& settings,
                              std::uint64_t rows);
PhotonHeader trajectory_header(const Scene& scene, const Result& result, const OutputSettings& settings);

}  // namespace mcxcl
