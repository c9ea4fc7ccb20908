// The passes over whole volumes. None needs the GIL.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "array_view.hpp"
#include "result.hpp"
#include "scene.hpp"

namespace mcxcl {

/// Whether real and imaginary parts alternate. A replay keeps them apart, as pmcxcl does.
bool has_complex_arrays(const Scene& scene);

/// Otherwise in the order of FieldShape. Where no photon came, they take no memory until they are written to.
struct FieldArrays {
    std::shared_ptr<float> flux;
    std::shared_ptr<float> reflectance;             ///< only if recorded: what the label-0 voxels hold, made positive
    std::vector<std::shared_ptr<float>> jacobians;  ///< of each adjoint kind
};

/// The result holds reflectance negated, unless `reflectance_sign` is 1.
FieldArrays field_arrays(const Scene& scene, const Result& result, float reflectance_sign = -1);

std::vector<std::shared_ptr<float>> jacobian_arrays(const Scene& scene, const Result& result);

/// The type, shape and order, and a 128-bit hash of the bytes. It tells an array that was changed in place.
std::string identity_of(const ArrayView& array);

}  // namespace mcxcl
