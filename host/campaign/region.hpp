// A part of the volume whose total has an error to reach.
#pragma once

#include <array>
#include <cstdint>

#include "field.hpp"
#include "scene.hpp"

namespace mcxcl {

/// The voxels of a box that have one label, or any label but 0.
struct Region {
    static constexpr std::uint32_t any_tissue = UINT32_MAX;

    Extent first{};
    Extent end{UINT32_MAX, UINT32_MAX, UINT32_MAX};
    std::uint32_t label = any_tissue;

    bool operator==(const Region&) const = default;
};

bool has_voxels(const Region& region, const Volume& volume);

/// One cell, with the sum over the region's voxels and over all gates, patterns and sources.
Field region_sum(const Region& region, const Scene& scene, const Field& field);

}  // namespace mcxcl
