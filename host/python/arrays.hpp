// The passes over whole volumes. None needs the GIL.
#pragma once

#include <memory>
#include <string>

#include "array_view.hpp"
#include "result.hpp"
#include "scene.hpp"

namespace mcxcl {

/// In the order of FieldShape. Where no photon came, they take no memory until they are written to.
struct FieldArrays {
    std::shared_ptr<float> flux;
    std::shared_ptr<float> reflectance;  ///< only if recorded: what the label-0 voxels hold, made positive
};

/// The result holds reflectance negated, unless `reflectance_sign` is 1.
FieldArrays field_arrays(const Scene& scene, const Result& result, float reflectance_sign = -1);

/// The type, shape and order, and a 128-bit hash of the bytes. It tells an array that was changed in place.
std::string identity_of(const ArrayView& array);

}  // namespace mcxcl
