// Reads a scene, and prints the share of the light that it absorbs for three values of mua.
#include <iostream>

#include "job.hpp"
#include "simulation.hpp"

int main() {
    try {
        mcxcl::Context context({.kernel_directory = KERNEL_DIR});
        mcxcl::Simulator simulator(context);
        auto job = mcxcl::load_job({.scene = mcxcl::scene_file(SCENE_DIR "/cube60.json"),
                                    .flags = {{"photon", "1e5"}},
                                    .source_types = mcxcl::source_types(KERNEL_DIR)});
        for (const float mua : {0.005F, 0.01F, 0.02F}) {
            job.scene.media[1].mua = mua;
            const auto energy = simulator.run(job.scene).result.energies();
            std::cout << mua << ' ' << energy.absorbed / energy.launched << '\n';
            simulator.keep_volume();
        }
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
