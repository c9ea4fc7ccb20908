// Detected photons and trajectories: in JData if the settings' format is JNIfTI, and else in MCX's binary form.
#pragma once

#include <ostream>
#include <utility>
#include <vector>

#include "jdata_array.hpp"
#include "output_settings.hpp"
#include "result.hpp"
#include "scene.hpp"

namespace mcxcl {

/// A table as the arrays that a file holds one after the other, with their JData keys. Each has all the rows.
struct RowArrays {
    std::uint64_t count = 0;
    std::vector<std::pair<const char*, JDataArray>> arrays;
};

/// A view, which the scene and the table must outlive.
RowArrays detection_arrays(const Scene& scene, const PhotonTable& table, const OutputSettings& settings);

void write_detections(const Scene& scene, const Result& result, const OutputSettings& settings, const RowArrays& table,
                      std::ostream& stream);
void write_trajectories(const Scene& scene, const Result& result, const OutputSettings& settings, std::ostream& stream);

}  // namespace mcxcl
