// Jacobians of first-order diffusion theory, from the fluence of each source and of each detector acting as one.
// Arridge, "Optical tomography in medical imaging", Inverse Problems 15, R41 (1999).
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "result.hpp"
#include "scene.hpp"

namespace mcxcl {

/// The axes after x, y and z, fastest first.
struct JacobianShape {
    std::uint64_t voxels = 0;
    std::uint32_t detectors = 0;
    std::uint32_t sources = 0;
    std::uint32_t kinds = 0;
    std::uint32_t parts = 1;  ///< 2 if complex: real, then imaginary

    [[nodiscard]] std::uint64_t pairs() const { return std::uint64_t{detectors} * sources; }
    [[nodiscard]] std::uint64_t cell_count() const;
};

JacobianShape jacobian_shape(const Scene& scene);

/// "jmua", "jd", "jmus" or "jmusp", as pmcxcl has them.
std::string_view name_of(AdjointKind kind);

/// Values are made as they are read, since all pairs together can be far larger than memory.
/// They are for unit input, whatever the scene's normalisation. The scene and the result must outlive the object.
class AdjointJacobians {
public:
    /// Throws MemoryError.
    AdjointJacobians(const Scene& scene, const Result& result);

    [[nodiscard]] const JacobianShape& shape() const { return shape_; }
    /// The values from cell `first` on. Threads may read at once.
    void read(std::uint64_t first, std::span<float> values) const;
    /// True if these cells are known to be zero without reading them.
    [[nodiscard]] bool is_untouched(std::uint64_t first, std::uint64_t count) const;

private:
    struct Place;

    [[nodiscard]] Place place_of(std::uint64_t cell) const;
    [[nodiscard]] const Field& fluence() const { return gate_sums_.cell_count() > 0 ? gate_sums_ : result_.field; }
    [[nodiscard]] std::uint64_t first_cell(std::uint64_t emitter, std::uint32_t part) const;
    void read_run(const Place& place, std::span<float> values) const;

    const Scene& scene_;
    const Result& result_;
    JacobianShape shape_;
    Field gate_sums_;  ///< has no cells if there is only one gate
    std::vector<double> emitter_scales_;
};

}  // namespace mcxcl
