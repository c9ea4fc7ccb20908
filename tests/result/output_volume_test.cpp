#include "output_volume.hpp"

#include <cmath>

#include "made_up_result.hpp"
#include "testing.hpp"

using namespace mcxcl;

namespace {

/// Two voxels of 0.5 mm, of which the first is outside the tissue.
Scene two_voxels() {
    Scene scene;
    scene.volume = {.size = {2, 1, 1}, .labels = std::vector<std::uint8_t>{0, 1}};
    scene.voxel_size = 0.5;
    return scene;
}

std::vector<float> stored_values(const Scene& scene, const Result& result) {
    const OutputVolume volume(scene, result);
    std::vector<float> values(volume.shape().cell_count());
    volume.read(0, values);
    return values;
}

}  // namespace

TEST_CASE("Each slab of a replay sum is divided by its own weight, and only paths scale with the voxel") {
    Scene scene = two_voxels();
    scene.detectors.resize(3);
    scene.replay = Replay{.detector = -1};
    scene.recording.normalization = GENERATE(Normalization::all, Normalization::except_reflectance);
    const auto result = made_up_result({0, -8, 0, -8, 0, 0, 0, 16, 0, 16, 0, 0}, {2, 4, 0});
    scene.recording.quantity = Quantity::phased_scatters;
    CHECK(stored_values(scene, result) == std::vector<float>{0, -4, 0, -2, 0, 0, 0, 8, 0, 4, 0, 0});
    scene.recording.quantity = Quantity::phased_path;
    CHECK(stored_values(scene, result) == std::vector<float>{0, -2, 0, -1, 0, 0, 0, 4, 0, 2, 0, 0});
}

TEST_CASE("Where reflectance stays raw, the negative parts of a complex field do not") {
    Scene scene = two_voxels();
    scene.frequency = 1e8;
    scene.recording.quantity = Quantity::fluence;
    scene.recording.reflectance = true;
    scene.recording.normalization = Normalization::except_reflectance;
    CHECK(stored_values(scene, made_up_result({-3, -5, 0, -7})) == std::vector<float>{-3, -20, 0, -28});
}
