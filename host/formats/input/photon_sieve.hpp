// From the rows of any photon file to the photons of a replay.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <span>

#include "error.hpp"
#include "host_memory.hpp"
#include "photon_header.hpp"
#include "photon_table.hpp"
#include "sizes.hpp"

namespace mcxcl {

using RawBytes = std::span<const std::uint8_t>;

/// Keeps the photons of the detectors that a scene replays.
class PhotonSieve {
public:
    PhotonSieve(const Scene& scene, std::uint64_t most) : scene_(scene), media_(scene.media.size() - 1) {
        require_host_memory(checked_product({most, sizeof(PhotonOrigin) + sizeof(int) + media_ * sizeof(float)}),
                            "the photons to replay");
        kept.origins.reserve(most);
        kept.detectors.reserve(most);
        kept.paths.reserve(most * media_);
    }

    /// `path_in(medium)` counts the media from 0.
    template <typename PathIn>
    void add(const std::uint8_t* seed, std::optional<double> detector_cell, const PathIn& path_in) {
        const auto origin = origin_in(seed);
        const int detector = detector_cell ? unpacked(*detector_cell) : only_detector();
        if (const int chosen = scene_.replay->detector; chosen > 0 && detector != chosen) {
            return;
        }
        kept.origins.push_back(origin);
        kept.detectors.push_back(detector);
        for (std::size_t medium = 0; medium < media_; ++medium) {
            kept.paths.push_back(static_cast<float>(path_in(medium)));
        }
    }

    /// Rows as a .mch file has them.
    void add_rows(RawBytes seeds, RawBytes rows, std::uint32_t fields) {
        const auto count = seeds.size() / sizeof(PhotonSeed);
        for (std::size_t row = 0; row < count; ++row) {
            const auto cell = [start = &rows[rows.size() / count * row]](std::size_t column) {
                float value = 0;
                std::memcpy(&value, start + column * sizeof value, sizeof value);
                return value;
            };
            add(&seeds[row * sizeof(PhotonSeed)],
                (fields & record_detector) != 0 ? std::optional<double>(cell(0)) : std::nullopt,
                [&](std::size_t medium) { return cell(first_path(fields, media_) + medium); });
        }
    }

    static std::uint64_t first_path(std::uint32_t fields, std::uint64_t media) {
        return (fields & record_detector) + ((fields & record_scatter_counts) != 0 ? media : 0);
    }

    StoredPhotons kept;

private:
    static PhotonOrigin origin_in(const std::uint8_t* bytes) {
        PhotonSeed seed;
        std::memcpy(&seed, bytes, sizeof seed);
        if (seed.tag != PhotonSeed{}.tag) {
            throw InputError(
                "the seeds are not this program's, and those of MCX or MCX-CL would give other paths here; repeat "
                "the first run with mcx-cl, or use --jacobian");
        }
        return {seed.photon, seed.seed};
    }

    [[nodiscard]] int unpacked(double cell) const {
        if (!(cell >= -1 && cell < INT32_MAX) || cell != std::floor(cell)) {
            throw InputError("a photon's detector is {}, but must be a whole number from 1, or -1", cell);
        }
        const auto number = static_cast<int>(cell);
        return number > std::ssize(scene_.detectors) ? static_cast<int>((number + 1) % source_step - 1) : number;
    }

    [[nodiscard]] int only_detector() const {
        const bool has_face = std::ranges::any_of(scene_.faces, &Face::detects);
        if (scene_.detectors.size() + (has_face ? 1 : 0) > 1) {
            throw InputError("the photons do not say which detector they reached; the first run needs D in -w");
        }
        return has_face ? -1 : 1;
    }

    const Scene& scene_;
    std::size_t media_;
};

}  // namespace mcxcl
