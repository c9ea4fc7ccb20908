// Random scenes, for the tests that divide the work in different ways.
#pragma once

#include <random>

#include "simulated_scenes.hpp"

namespace mcxcl {

class SceneMaker {
public:
    explicit SceneMaker(unsigned seed) : generator_(seed) {}

    /// Scenes of one kernel variant that differ in all that is data: sizes, voids, optics, faces, gates, optodes.
    Scene labelled() {
        Scene scene = block_scene({whole(5, 27), whole(5, 23), whole(5, 18)}, {}, 1500);
        scene.media = {{.n = real(1, 1.2F)}, medium(), medium(), medium()};
        for (std::size_t voxel = 0; voxel < byte_labels(scene).size(); ++voxel) {
            byte_labels(scene)[voxel] = whole(0, 40) == 0 ? whole(0, 3) : 1 + voxel * 3 / byte_labels(scene).size();
        }
        for (Face& face : scene.faces) {
            face = {static_cast<Boundary>(whole(0, 4)), whole(0, 3) == 0};
        }
        scene.gates = {whole(0, 1) * 2e-11, real(1e-11F, 8e-11F), whole(1, 6)};
        scene.source.type = "disk";
        scene.source.emitters[0] = {
            .position = {4, 4, real(-3, 4)}, .direction = {real(0, 1), real(0, 1), 1}, .param1 = {real(1, 9)}};
        scene.detectors = {{{3, 3, 0}, 4}};
        scene.specular = whole(0, 1) == 1;
        scene.reflect = whole(0, 3) > 0;
        scene.seed = generator_();
        return scene;
    }

    /// Every feature that adds to the photon record or to the tallies.
    Scene laden(bool per_voxel) {
        Scene scene = labelled();
        for (const auto label : byte_labels(scene)) {
            if (per_voxel) {
                scene.volume.mua.push_back(real(0, 0.2F));
                scene.volume.mus.push_back(real(0, 2));
                scene.volume.g.push_back(real(0, 0.9F));
                scene.volume.n.push_back(whole(0, 9) == 0 ? 1.2F : 1.4F);
            } else {
                scene.volume.mixtures.push_back({2, static_cast<std::uint16_t>(label == 1 ? whole(0, 2) * 9000 : 0)});
            }
        }
        scene.source.type = "pattern";
        scene.source.emitters[0].param1 = {5, 0, 0, 2};
        scene.source.emitters[0].param2 = {0, 5, 0, 1};
        scene.source.patterns = {1, -0.5F, 0.25F, 3};
        scene.source.pattern_count = per_voxel ? 2 : 1;
        if (!per_voxel) {
            scene.source.emitters.push_back(scene.source.emitters[0]);
            scene.source.selection = -1;
            scene.phase_table = {-0.2F, 0.5F, 0.9F};
        }
        scene.isotropic_after = 6;
        scene.roulette_weight = 0.05F;
        scene.recording = {
            .quantity = Quantity::path_length, .reflectance = true, .fields = 127, .trajectory_points = 3000};
        return scene;
    }

    float real(float low, float high) { return std::uniform_real_distribution(low, high)(generator_); }
    std::uint32_t whole(std::uint32_t low, std::uint32_t high) {
        return std::uniform_int_distribution(low, high)(generator_);
    }

private:
    Medium medium() {
        return {real(0, 0.3F), real(0, 3), real(-0.3F, 0.95F), whole(0, 1) == 1 ? 1.37F : real(1, 1.6F)};
    }

    std::mt19937 generator_;
};

inline Outcome outcome_within(const Scene& scene, MemoryLimits memory) {
    Context context({.memory = memory});
    return simulate(context, scene);
}

}  // namespace mcxcl
