#include <bit>

#include "output_fixture.hpp"
#include "photon_header.hpp"

namespace mcxcl {
namespace {

using Cells = std::vector<std::uint32_t>;

std::uint32_t cell_of(float value) {
    return std::bit_cast<std::uint32_t>(value);
}

struct PhotonFixture : OutputFixture {
    PhotonFixture() {
        scene.recording.volume = false;
        scene.recording.fields = record_detector | record_scatter_counts | record_partial_paths;
        scene.detectors.resize(3);
        scene.seed = 77;
        result.photons = 6000;
        result.detections.columns = detection_columns(scene);
    }

    void detect(std::uint64_t photon, float detector) {
        result.detections.append(photon, Cells{cell_of(detector), 10, 20, cell_of(1.5F), cell_of(detector / 2)});
    }
};

TEST_CASE_METHOD(PhotonFixture, "A .mch file has the header, the rows and then the seeds") {
    detect(5, 1);
    detect(5'000'000'000, 3);
    settings.save_seeds = true;
    settings.repeat = 3;
    const auto path = write(OutputFormat::nii).at(0);
    CHECK(path.filename() == "run.mch");
    const auto file = file_content(path);
    CHECK(file.substr(0, 4) == "MCXH");
    CHECK(values_in<std::uint32_t>(file.substr(4, 60)) ==
          Cells{1, 2, 3, 5, 2000, 2, 2, cell_of(1), 16, cell_of(1), 3, 1, 7, 1, 0});
    CHECK(values_in<std::uint32_t>(file.substr(64, 40)) == result.detections.cells);
    CHECK(value_at<std::uint64_t>(file, 120) == 5'000'000'000);
    CHECK(value_at<std::uint32_t>(file, 128) == 77);
    CHECK(file.substr(132) == "MCL1");
}

TEST_CASE_METHOD(PhotonFixture, "The header's normaliser is that of the volume, if there is one") {
    scene.recording.normalization = Normalization::all;
    scene.recording.quantity = Quantity::energy;
    result.ledger.launched = WideInteger::shifted(8, Result::ledger_fraction_bits);
    CHECK(detection_header(scene, result, settings, 0).normalizer == 1);
    scene.recording.volume = true;
    CHECK(detection_header(scene, result, settings, 0).normalizer == 0.125F);
}

TEST_CASE_METHOD(PhotonFixture, "JData photon files split the rows into their groups") {
    const auto format = GENERATE(OutputFormat::jnii, OutputFormat::bnii);
    const auto rows = GENERATE(0U, 40'000U);
    std::vector<float> paths;
    Cells detectors;
    for (std::uint32_t row = 0; row < rows; ++row) {
        detectors.push_back(1 + row % 3);
        detect(row, static_cast<float>(detectors.back()));
        paths.insert(paths.end(), {1.5F, static_cast<float>(detectors.back()) / 2});
    }
    settings.save_seeds = true;
    result.photons = 1'000'000'000'039;
    const auto path = write(format).at(0);
    CHECK(path.filename() == (format == OutputFormat::jnii ? "run_detp.jdat" : "run_detp.jdb"));
    const auto data = read_tree(path)["MCXData"];
    CHECK(data["Info"]["TotalPhoton"] == result.photons);
    CHECK(data["Info"]["Repeat"] == 1);
    CHECK(data["PhotonData"].size() == 4);
    CHECK(data["PhotonData"]["nscat"]["_ArraySize_"] == Cells{rows, 2});
    CHECK((array_values<std::uint32_t>(data["PhotonData"]["detid"]) == detectors));
    CHECK((array_values<float>(data["PhotonData"]["ppath"]) == paths));
    const auto seeds = array_values<PhotonSeed>(data["PhotonData"]["seed"]);
    CHECK(std::ranges::equal(seeds, result.detections.photons, {}, &PhotonSeed::photon));
}

TEST_CASE_METHOD(PhotonFixture, "Source and detector are parted in JData, and a face stays -1") {
    scene.source.emitters.resize(2);
    scene.faces[0].detects = true;
    detect(0, 65536 + 3);
    detect(1, 2 * 65536 - 1);
    const auto data = read_tree(write(OutputFormat::jnii).at(0))["MCXData"]["PhotonData"];
    CHECK(data["detid"]["_ArrayType_"] == "int32");
    CHECK(array_values<std::int32_t>(data["detid"]) == std::vector{3, -1});
    CHECK(array_values<std::uint32_t>(data["srcid"]) == Cells{1, 2});
}

TEST_CASE_METHOD(PhotonFixture, "Trajectories carry no seeds and ask for no scaling") {
    scene.recording.detections = false;
    scene.recording.trajectory_points = 10;
    settings.save_seeds = true;
    result.trajectories.columns = trajectory_columns;
    result.trajectories.append(8, Cells{9, cell_of(1), cell_of(2), cell_of(3), cell_of(0.5F), cell_of(2)});
    const auto file = file_content(write(OutputFormat::mc2).at(0));
    CHECK(values_in<std::uint32_t>(file.substr(16, 40)) == Cells{6, 6000, 0, 1, cell_of(1), 0, cell_of(1), 1, 1, 1});
    CHECK(values_in<std::uint32_t>(file.substr(64)) == result.trajectories.cells);
    const auto data = read_tree(write(OutputFormat::jnii).at(0))["MCXData"]["Trajectory"];
    CHECK(array_values<std::uint32_t>(data["photonid"]) == Cells{9});
    CHECK(array_values<float>(data["p"]) == std::vector<float>{1, 2, 3});
    CHECK(array_values<std::uint32_t>(data["srcid"]) == Cells{2});
}

TEST_CASE("A photon count past 32 bits is the product of two header fields") {
    const auto product = [](std::uint64_t photons, std::uint32_t repeat) {
        const auto count = split_photon_count(photons, repeat);
        return std::uint64_t{count.photons} * count.repeat;
    };
    for (const std::uint64_t photons :
         {0ULL, 7ULL, 4294967295ULL, 4294967296ULL, 10'000'000'000ULL, 1'000'000'000'000ULL}) {
        CHECK(product(photons, 1) == photons);
        CHECK(product(photons, 2) == photons);
    }
    std::mt19937_64 random(6);
    for (int trial = 0; trial < 200; ++trial) {
        const auto photons = random() >> (10 + trial % 30);
        CHECK_THAT(static_cast<double>(product(photons, 3)), WithinRel(static_cast<double>(photons), 1e-9));
    }
}

}  // namespace
}  // namespace mcxcl
