// Reflectance and transmittance of layered slabs, against adding-doubling solutions that are good to 1e-5.
#include "simulated_scenes.hpp"

using namespace mcxcl;

namespace {

struct Layer {
    Medium medium;
    std::uint32_t voxels;
};

struct Slab {
    std::string name;
    std::vector<Layer> layers;
    double voxel_size;
    float outside_index;
    double reflected;  ///< without the reflection at the first surface
    double transmitted;
};

/// Cyclic sides make the slab infinite. The beam comes from outside, so that it loses the specular part.
Scene slab_scene(const Slab& slab) {
    Scene scene = block_scene({2, 2, 1}, {}, 400000);
    scene.media = {{.n = slab.outside_index}};
    byte_labels(scene).clear();
    for (const Layer& layer : slab.layers) {
        byte_labels(scene).insert(byte_labels(scene).end(), 4 * std::size_t{layer.voxels}, scene.media.size());
        scene.media.push_back(layer.medium);
    }
    scene.volume.size[2] = byte_labels(scene).size() / 4;
    scene.voxel_size = slab.voxel_size;
    scene.gates.width = 1e-7;
    scene.source.emitters[0].position = {0.5F, 0.5F, -1};
    scene.specular = true;
    set_boundaries(scene, Boundary::cyclic, {0, 1, 3, 4});
    scene.faces[5].detects = true;
    return scene;
}

}  // namespace

TEST_CASE("Slabs reflect and transmit what the transport equation says") {
    const Slab slab = GENERATE(values<Slab>({
        {"van de Hulst", {{{1, 9, 0.75F, 1}, 4}}, 0.05, 1, 0.097395, 0.660958},
        {"MCML's three layers",
         {{{0.1F, 10, 0.9F, 1.37F}, 1}, {{0.1F, 1, 0, 1.37F}, 1}, {{0.2F, 1, 0.7F, 1.37F}, 2}},
         1,
         1,
         0.23786,
         0.09605},
        {"backward scattering", {{{0.05F, 0.45F, -0.5F, 1}, 4}}, 1, 1, 0.46277, 0.27607},
        {"forward scattering in coarse voxels", {{{0.005F, 4.995F, 0.95F, 1.33F}, 2}}, 5, 1, 0.44352, 0.37631},
        {"under water", {{{0.01F, 0.99F, 0.8F, 1.6F}, 20}}, 1, 1.33F, 0.42729, 0.17020},
        {"three indices",
         {{{0.05F, 0.95F, 0.8F, 1.5F}, 2}, {{0.02F, 0.18F, 0, 1.33F}, 3}, {{0.03F, 2.97F, 0.9F, 1.45F}, 4}},
         1,
         1,
         0.18732,
         0.19679},
        {"thinner than its surroundings", {{{0.03F, 0.57F, 0.6F, 1}, 50}}, 0.1, 1.33F, 0.25720, 0.48821},
        {"a clear plate", {{{0.1F, 0, 1, 1.5F}, 10}}, 1, 1, 0.004990, 0.339111},
        {"a lossless plate", {{{0, 0, 1, 1.5F}, 3}}, 1, 1, 1.0 / 13 - 0.04, 12.0 / 13},
    }));
    CAPTURE(slab.name);
    const Scene scene = slab_scene(slab);
    const Result result = result_of(scene);
    const auto photons = static_cast<double>(scene.photons);
    const double first_index = slab.layers[0].medium.n;
    const double specular = std::pow((first_index - slab.outside_index) / (first_index + slab.outside_index), 2);
    const double transmitted = result.detectors.sums().at(face_detector).weight.value() / photons;
    CHECK_THAT(result.energies().launched / photons, WithinRel(1 - specular, 1e-6));
    CHECK_THAT(transmitted, within_noise(slab.transmitted, scene.photons));
    CHECK_THAT(result.energies().escaped / photons - transmitted, within_noise(slab.reflected, scene.photons));
}

TEST_CASE("A half space reflects what Chandrasekhar's H function says") {
    const Scene scene = slab_scene({"", {{{0.1F, 0.9F, 0, 1}, 30}}, 1, 1});
    const auto energies = result_of(scene).energies();
    CHECK_THAT(energies.escaped / energies.launched, within_noise(0.414947, scene.photons));
}

TEST_CASE("Per-voxel properties give what labels give") {
    Scene scene = slab_scene(
        {"", {{{0.05F, 0.95F, 0.8F, 1.5F}, 2}, {{0.02F, 0.18F, 0, 1.33F}, 3}, {{0.03F, 2.97F, 0.9F, 1.45F}, 4}}, 1, 1});
    double transmitted = 0.19679;
    if (GENERATE(false, true)) {
        // With one index throughout, no leg ends between the layers.
        scene = slab_scene({"", {{{0.2F, 1.8F, 0.7F, 1.4F}, 1}, {{0.01F, 0.99F, 0, 1.4F}, 6}}, 1, 1});
        transmitted = 0.10713;
    }
    for (auto& label : byte_labels(scene)) {
        const Medium& medium = scene.media[std::exchange(label, 1)];
        scene.volume.mua.push_back(medium.mua);
        scene.volume.mus.push_back(medium.mus);
        scene.volume.g.push_back(medium.g);
        scene.volume.n.push_back(medium.n);
    }
    scene.media = {{}, {9, 9, -0.9F, 2}};
    const double weight = result_of(scene).detectors.sums().at(face_detector).weight.value();
    CHECK_THAT(weight / static_cast<double>(scene.photons), within_noise(transmitted, scene.photons));
}

TEST_CASE("Roulette leaves no bias, and the ledger counts its gains and losses") {
    Scene scene = slab_scene({"", {{{0.2F, 1.8F, 0.7F, 1.4F}, 1}, {{0.01F, 0.99F, 0, 1.4F}, 6}}, 1, 1});
    scene.roulette_weight = 0.5F;
    const Result result = result_of(scene);
    const auto energies = result.energies();
    const auto photons = static_cast<double>(scene.photons);
    // A survivor weighs 5 at most, which bounds the deviation of one photon's share.
    CHECK_THAT(energies.absorbed / photons, within_noise(0.62796, std::sqrt(5.0), scene.photons));
    CHECK(energies.roulette_losses > 0.1 * photons);
    CHECK_THAT((energies.roulette_gains - energies.roulette_losses) / photons, within_noise(0, 5, scene.photons));
    CHECK_THAT(result.imbalance(), WithinAbs(0, 2e-6));
}
