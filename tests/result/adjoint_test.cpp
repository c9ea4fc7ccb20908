#include <complex>
#include <random>

#include "adjoint_jacobians.hpp"
#include "made_up_result.hpp"
#include "testing.hpp"

using namespace mcxcl;

namespace {

using Complex = std::complex<double>;
using Position = std::array<int, 3>;

/// Two sources and three detectors, whose fields are quadratic, so that differences of second order are exact.
struct QuadraticFields {
    static constexpr std::uint32_t sources = 2, emitters = 5;
    static constexpr double edge = 0.5;
    Scene scene;
    std::vector<Complex> coefficients;

    QuadraticFields(std::uint32_t gates, bool is_complex) {
        scene.volume = {.size = {13, 11, 9}};
        std::vector<std::uint8_t> labels;
        for (std::uint64_t voxel = 0; voxel < scene.volume.voxel_count(); ++voxel) {
            const auto [x, y, z] = position(voxel);
            const bool is_hole = x > 3 && x < 7 && y == 5 && z > 3 && z < 6;
            labels.push_back(is_hole || z == 0 ? 0 : 1 + x % 3);
        }
        scene.volume.labels = labels;
        scene.voxel_size = edge;
        scene.media = {{}, {.mus = 2, .g = 0.5F}, {.mus = 8, .g = 0.75F}, {.mus = 0, .g = 0}};
        scene.gates.count = gates;
        scene.frequency = is_complex ? 1e8 : 0;
        scene.source = {.emitters = std::vector<Emitter>(emitters), .selection = -1, .detector_emitters = 3};
        scene.recording.quantity = Quantity::fluence;
        scene.recording.adjoint = {AdjointKind::mua, AdjointKind::diffusion, AdjointKind::mus,
                                   AdjointKind::reduced_mus};
        std::mt19937 generator(5);
        std::uniform_real_distribution uniform(-1.0, 1.0);
        for (std::uint32_t count = 0; count < 3 * emitters; ++count) {
            coefficients.push_back({uniform(generator), is_complex ? uniform(generator) : 0});
        }
    }

    [[nodiscard]] static Position position(std::uint64_t voxel) {
        const auto index = static_cast<int>(voxel);
        return {index % 13, index / 13 % 11, index / 13 / 11};
    }

    [[nodiscard]] Complex fluence(std::size_t emitter, std::uint64_t voxel) const {
        Complex sum;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            sum += coefficients[3 * emitter + axis] * std::pow(edge * position(voxel)[axis], 2);
        }
        return scene.volume.label(voxel) == 0 ? 0 : sum;
    }

    /// Emitter k launches a weight of k + 1, and each gate holds an equal share.
    [[nodiscard]] Result result() const {
        std::vector<double> cells;
        const auto voxels = scene.volume.voxel_count();
        for (std::uint64_t cell = 0; cell < field_shape(scene).cell_count(); ++cell) {
            const auto slab = cell / voxels / scene.gates.count;
            const auto weight = static_cast<double>(slab % emitters + 1);
            const auto raw = fluence(slab % emitters, cell % voxels) * (weight * edge * edge / scene.gates.count);
            cells.push_back(slab < emitters ? raw.real() : raw.imag());
        }
        return made_up_result(cells, {1, 2, 3, 4, 5});
    }

    [[nodiscard]] Complex expected(std::size_t kind, std::size_t pair, std::uint64_t voxel) const {
        const auto source = pair / 3;
        const auto detector = sources + pair % 3;
        const auto label = scene.volume.label(voxel);
        if (kind == 0) {
            return -std::pow(edge, 3) * fluence(source, voxel) * fluence(detector, voxel);
        }
        Complex by_diffusion;
        for (std::size_t axis = 0; axis < 3 && label != 0; ++axis) {
            by_diffusion -= std::pow(edge, 3) * coefficients[3 * source + axis] * coefficients[3 * detector + axis] *
                            std::pow(2 * edge * position(voxel)[axis], 2);
        }
        constexpr std::array<std::array<double, 4>, 3> slopes{
            {{0, 1, 1, 1}, {0, -1 / 6.0, -1 / 48.0, 0}, {0, -1 / 3.0, -1 / 12.0, 0}}};
        return by_diffusion * slopes.at(kind - 1).at(label);
    }
};

std::vector<float> jacobian_values(const Scene& scene, const Result& result) {
    const AdjointJacobians jacobians(scene, result);
    std::vector<float> values(jacobians.shape().cell_count());
    const std::size_t cut = values.size() / 7;
    jacobians.read(0, std::span(values).first(cut));
    jacobians.read(cut, std::span(values).subspan(cut));
    return values;
}

/// One source and one detector with the same field, in voxels of 1 mm along x.
Scene row_of(const std::vector<std::uint8_t>& labels, AdjointKind kind) {
    Scene scene;
    scene.volume = {.size = {static_cast<std::uint32_t>(labels.size()), 1, 1}, .labels = labels};
    scene.media = {{}, {.mus = 1, .g = 0}, {.mus = 6, .g = 0.5F}};
    scene.source = {.emitters = std::vector<Emitter>(2), .selection = -1, .detector_emitters = 1};
    scene.recording.quantity = Quantity::fluence;
    scene.recording.adjoint = {kind};
    return scene;
}

}  // namespace

TEST_CASE("Adjoint Jacobians are exact for quadratic fields, also beside label 0") {
    const QuadraticFields fields(GENERATE(1U, 3U), GENERATE(false, true));
    const auto values = jacobian_values(fields.scene, fields.result());
    const auto voxels = fields.scene.volume.voxel_count();
    REQUIRE(values.size() == voxels * 6 * (fields.scene.is_complex() ? 8 : 4));
    double worst = 0;
    for (std::uint64_t cell = 0; cell < values.size(); ++cell) {
        const auto block = cell / voxels / 6;
        const auto both = fields.expected(block % 4, cell / voxels % 6, cell % voxels);
        worst =
            std::max(worst, std::abs(values[cell] - (block < 4 ? both.real() : both.imag())) / (1 + std::abs(both)));
    }
    CHECK(worst < 1e-6);
}

TEST_CASE("Thin tissue has a difference of first order, or none") {
    const auto result = made_up_result({5, 0, 1, 4, 0, 5, 0, 1, 4, 0}, {1, 1});
    CHECK(jacobian_values(row_of({1, 0, 1, 1, 0}, AdjointKind::diffusion), result) ==
          std::vector<float>{0, 0, -9, -9, 0});
}

TEST_CASE("The scattering Jacobians use the voxel's own medium") {
    const auto result = made_up_result({0, 3, 0, 3}, {1, 1});
    Scene scene = row_of({1, 1}, AdjointKind::reduced_mus);
    SECTION("by voxel") {
        scene.volume.mus = {1, 6};
        scene.volume.g = {0, 0.5F};
    }
    SECTION("in a mixture") {
        scene.volume.mixtures = {{2, 0}, {2, Mixture::whole_share}};
    }
    SECTION("with the mean cosine of a phase table") {
        scene.volume.mus = {2, 6};
        scene.phase_table = {0.25F, 0.75F, 1};
    }
    const auto values = jacobian_values(scene, result);
    CHECK_THAT(values[0], WithinRel(3.0F));
    CHECK_THAT(values[1], WithinRel(1 / 3.0F));
}

TEST_CASE("Jacobians are known to be zero only where they are") {
    constexpr std::uint32_t plane = 1024, planes = 12;
    Scene scene = row_of(std::vector<std::uint8_t>(std::size_t{plane} * planes, 1), AdjointKind::diffusion);
    scene.volume.size = {32, 32, planes};
    std::vector<double> cells(std::size_t{2} * plane * planes);
    cells[2 * plane + 40] = cells[(planes + 2) * plane + 40] = 1;
    const auto result = made_up_result(cells, {1, 1});
    REQUIRE(jacobian_values(scene, result)[40] != 0);
    const AdjointJacobians jacobians(scene, result);
    CHECK_FALSE(jacobians.is_untouched(0, 64));
    CHECK(jacobians.is_untouched(std::uint64_t{5} * plane, std::uint64_t{7} * plane));
}
