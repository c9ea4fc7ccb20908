#include "validation.hpp"

#include <limits>
#include <utility>

#include "testing.hpp"

namespace mcxcl {

namespace {

/// A valid scene for a test to spoil.
struct Sample {
    Scene scene{.volume = {{4, 4, 4}, std::vector<std::uint8_t>(64, 1)}, .media = {{}, {0.1F, 1, 0.9F, 1.4F}}};
    Emitter& emitter = scene.source.emitters.front();

    Warnings check() const {  // NOLINT(modernize-use-nodiscard)
        const std::vector<std::string> types{"pencil", "cone",     "hyperboloid", "line",       "slit",
                                             "disk",   "fourierx", "pattern",     "pencilarray"};
        return validate(scene, types);
    }

    /// The key that validation blames, or nothing.
    [[nodiscard]] std::string blamed() const {
        try {
            check();
        } catch (const InvalidValue& error) {
            return error.key();
        }
        return "";
    }

    void use_pattern(std::vector<float> values, std::uint32_t count = 1) {
        scene.source.type = "pattern";
        emitter.param1 = {4, 0, 0, 2};
        emitter.param2 = {0, 4, 0, 1};
        scene.source.patterns = std::move(values);
        scene.source.pattern_count = count;
    }
};

}  // namespace

TEST_CASE_METHOD(Sample, "no number of a scene may be NaN or infinite, but the focal length") {
    const float bad = GENERATE(std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity());
    scene.detectors = {{{2, 2, 0}, 1}};
    scene.phase_table = {0};
    scene.source.launch_angles = {0};
    scene.volume.g.assign(64, 0);
    use_pattern({1, 1});
    emitter.focal_length = bad;
    REQUIRE(blamed().empty());
    auto& medium = scene.media[1];
    for (float* const value :
         {&medium.mua, &medium.mus, &medium.g, &medium.n, &emitter.position[1], &emitter.weight, &emitter.direction[2],
          &emitter.param1[1], &emitter.param2[2], &scene.detectors[0].position[2], &scene.detectors[0].radius,
          scene.phase_table.data(), scene.source.launch_angles.data(), &scene.volume.g[7], &scene.source.patterns[1],
          &scene.roulette_weight}) {
        const float good = std::exchange(*value, bad);
        CHECK_FALSE(blamed().empty());
        *value = good;
    }
}

TEST_CASE_METHOD(Sample, "optical depth is limited per voxel, not per mm") {
    scene.media[1].mus = 2e6;
    CHECK(blamed() == "Domain.Media[1].mus");
    scene.voxel_size = 0.1;
    CHECK(blamed().empty());
}

TEST_CASE_METHOD(Sample, "a bad voxel is named by its indices") {
    SECTION("a property") {
        scene.volume.mua.assign(64, 0);
        scene.volume.mua[1 + 4 * (2 + 4 * 3)] = -1;
        CHECK_THROWS_WITH(check(), mentions("mua of voxel (1, 2, 3) is -1"));
    }
    SECTION("a label") {
        std::get<0>(scene.volume.labels)[6] = 2;
        CHECK_THROWS_WITH(check(), mentions("voxel (2, 1, 0) has label 2"));
    }
    SECTION("the other label of a mixture") {
        scene.volume.mixtures.resize(64);
        scene.volume.mixtures[3] = {5, 100};
        CHECK_THROWS_WITH(check(), mentions("voxel (3, 0, 0) has label 5"));
    }
}

TEST_CASE_METHOD(Sample, "source parameters that would divide by zero are refused") {
    scene.source.type = GENERATE("hyperboloid", "line", "fourierx", "pencilarray");
    CHECK(blamed().starts_with("Optode.Source.Param1"));
}

TEST_CASE_METHOD(Sample, "a line or slit cannot be spread about its own axis") {
    scene.source.type = GENERATE("line", "slit");
    emitter.param1 = {0, 0, 3, 0};
    CHECK(blamed().empty());
    emitter.param2[0] = 0.1F;
    CHECK(blamed() == "Optode.Source.Param1");
}

TEST_CASE_METHOD(Sample, "a pattern must match its parameters and emit something") {
    use_pattern({1, 2, 3});
    CHECK_THROWS_WITH(check(), mentions("has 3 values"));
    use_pattern({0, 0});
    CHECK_THROWS_WITH(check(), mentions("zero everywhere"));
    use_pattern({1, 1, 2, -1}, 2);
    CHECK_THROWS_WITH(check(), mentions("(number 2) that sums to zero"));
    scene.recording.normalization = Normalization::none;
    CHECK(blamed().empty());
}

TEST_CASE_METHOD(Sample, "the roulette weight must leave something to launch") {
    use_pattern({0.25, 0.125});
    emitter.weight = 2;
    scene.roulette_weight = 0.49F;
    CHECK(blamed().empty());
    scene.roulette_weight = 0.5F;
    CHECK(blamed() == "Session.MinEnergy");
}

TEST_CASE_METHOD(Sample, "a two-dimensional scene needs a direction in its plane") {
    scene.volume.size = {8, 8, 1};
    CHECK(blamed() == "Optode.Source.Dir");
    scene.volume.size = {1, 8, 8};
    CHECK(blamed().empty());
}

TEST_CASE_METHOD(Sample, "a window without end is refused only if photons are without end too") {
    scene.gates.width = 1;
    CHECK(blamed().empty());
    scene.faces.fill({Boundary::mirror});
    CHECK(blamed().empty());
    scene.media[1].mua = 0;
    CHECK(blamed() == "Forward.T1");
    scene.media[1].mua = 1;
    scene.recording.trajectory_points = 1;
    CHECK(blamed() == "Forward.T1");
    SECTION("roulette") {
        scene.roulette_weight = 1e-4F;
    }
    SECTION("a hole") {
        std::get<0>(scene.volume.labels)[21] = 0;
    }
    CHECK(blamed().empty());
}

TEST_CASE_METHOD(Sample, "a detector that reaches no surface draws a warning") {
    const auto warns = [&](Detector detector) {
        scene.detectors = {detector};
        return !check().empty();
    };
    CHECK_FALSE(warns({{1.5, 1.5, 0}, 0.01F}));
    CHECK_FALSE(warns({{1.5, 1.5, 4}, -0.01F}));
    CHECK(warns({{2, 2, 2}, 2}));
    CHECK_FALSE(warns({{2, 2, 2}, 2.01F}));
    CHECK(warns({{-3, -4, 2}, 4.99F}));
    CHECK_FALSE(warns({{-3, -4, 2}, 5.01F}));
    std::get<0>(scene.volume.labels)[21] = 0;
    CHECK_FALSE(warns({{2, 2, 2}, 0.1F}));
}

}  // namespace mcxcl
