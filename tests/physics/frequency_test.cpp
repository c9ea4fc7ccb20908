// A modulated source against the Fourier transform of a pulse.
#include <complex>
#include <numbers>

#include "simulated_scenes.hpp"

using namespace mcxcl;

TEST_CASE("Amplitude and phase are the Fourier transform of a finely gated run") {
    Scene scene = block_scene({8, 8, 6}, {0.03F, 2, 0.5F, 1.4F}, 20000);
    scene.media.push_back({0.1F, 1, 0, 1.2F});
    std::fill(byte_labels(scene).begin() + 192, byte_labels(scene).end(), 2);
    scene.voxel_size = 0.7;
    scene.source.emitters[0].position = {3.5F, 4.5F, -5};
    scene.gates = {0, 2.5e-13, 400};
    const auto pulse = output_of(scene, result_of(scene));
    scene.frequency = 8e9;
    scene.gates = {0, 5e-11, 2};
    const auto wave = output_of(scene, result_of(scene));
    const std::size_t voxels = scene.volume.voxel_count();
    REQUIRE(wave.size() == 4 * voxels);
    double worst = 0;
    for (std::size_t cell = 0; cell < 2 * voxels; ++cell) {
        std::complex<double> transform;
        double steady = 0;
        for (std::size_t gate = cell / voxels * 200; gate < (cell / voxels + 1) * 200; ++gate) {
            const double time = (static_cast<double>(gate) + 0.5) * 2.5e-13;
            const double fluence = pulse[gate * voxels + cell % voxels];
            transform += fluence * std::polar(1.0, -2 * std::numbers::pi * scene.frequency * time);
            steady += fluence;
        }
        REQUIRE(steady > 0);
        worst =
            std::max(worst, std::abs(std::complex<double>(wave[cell], wave[2 * voxels + cell]) - transform) / steady);
    }
    // Both runs have the same paths. The phase turns by 0.013 in a gate, and only the two gates in which a visit to a
    // voxel begins and ends are unevenly filled, of the dozen that it lasts.
    CHECK(worst < 5e-4);
}

TEST_CASE("In a clear medium the wave follows Beer and Lambert with a complex coefficient") {
    const double mua = GENERATE(0.0, 0.3);
    Scene scene = block_scene({3, 3, 40}, {static_cast<float>(mua), 0, 1, 1.5F}, 100);
    scene.media[0].n = 1.5F;
    scene.voxel_size = 0.5;
    scene.frequency = GENERATE(1e5, 3e10, 1e12);  // from 2e-6 to 16 radians in a voxel
    const auto planes = part_sums(output_of(scene, result_of(scene)), 80);
    const std::complex depth(0.5 * mua, std::numbers::pi * scene.frequency * 1.5 / light_speed);
    for (std::size_t plane = 0; plane < 40; ++plane) {
        const auto entering = std::exp(-depth * static_cast<double>(plane));
        const auto expected = entering * (1.0 - std::exp(-depth)) / depth;
        const auto found = 0.25 * std::complex(planes[plane], planes[40 + plane]);
        CAPTURE(mua, scene.frequency, plane, found, expected);
        REQUIRE(std::abs(found - expected) < 2e-4 * std::abs(entering));
    }
}

TEST_CASE("The wave is accurate behind a voxel that absorbs nearly all of it") {
    const float mua = GENERATE(13.0F, 14.0F, 15.0F);
    Scene scene = block_scene({3, 3, 2}, {mua, 0, 1, 1}, 1000);
    scene.frequency = 1e10;
    const auto planes = part_sums(output_of(scene, result_of(scene)), 4);
    const auto expected = std::exp(-std::complex<double>(mua, 2 * std::numbers::pi * scene.frequency / light_speed));
    const auto found = std::complex(planes[1], planes[3]) / std::complex(planes[0], planes[2]);
    CAPTURE(mua, found, expected);
    CHECK(std::abs(found / expected - 1.0) < 1e-4);
}
