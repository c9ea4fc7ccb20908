#include "detection_spool.hpp"

#include <bit>

#include "error.hpp"
#include "output_fixture.hpp"

namespace mcxcl {

namespace {

struct SpoolFixture : OutputFixture {
    SpoolFixture() {
        scene.recording.volume = false;
        scene.detectors.resize(3);
    }

    /// `count` rows, of every `step`-th photon from `first` on.
    [[nodiscard]] PhotonTable batch(std::uint64_t first, std::uint64_t count, std::uint64_t step) const {
        PhotonTable table{.columns = detection_columns(scene)};
        std::vector<std::uint32_t> cells(table.columns);
        std::minstd_rand random(first + 1);
        for (std::uint64_t row = 0; row < count; ++row) {
            std::ranges::generate(cells, [&] { return std::bit_cast<std::uint32_t>(float(1 + random() % 200000)); });
            table.append(first + row * step, cells);
        }
        return table;
    }
};

}  // namespace

TEST_CASE_METHOD(SpoolFixture, "Spooled rows give the bytes of rows in memory") {
    settings.format = GENERATE(OutputFormat::mc2, OutputFormat::jnii, OutputFormat::bnii);
    settings.save_seeds = GENERATE(false, true);
    const auto batch_sizes = GENERATE(std::vector<std::uint64_t>{}, std::vector<std::uint64_t>{1, 0, 30001, 7});
    scene.source.emitters.resize(2);
    scene.recording.fields = 2 * record_launch_weight - 1;
    result.detections.columns = detection_columns(scene);
    DetectionSpool spool(scene, settings);
    for (const auto size : batch_sizes) {
        auto rows = batch(3 * result.detections.rows(), size, 3);
        spool.add(rows);
        result.detections.append(std::move(rows));
    }
    const auto expected = file_content(write(settings.format).at(0));
    result.detections = {};
    const bool same = file_content(write_results(scene, result, settings, spool.arrays()).at(0)) == expected;
    CHECK(same);
}

TEST_CASE_METHOD(SpoolFixture, "A run is stopped as soon as its rows are sure not to fit the format") {
    const auto detect_one_in_ten = [this] { DetectionSpool(scene, settings).add(batch(9, 100'000, 10)); };
    settings.format = OutputFormat::mc2;
    scene.photons = 43'000'000'000;  // over the limit by less than the counting error
    CHECK_NOTHROW(detect_one_in_ten());
    scene.photons = 45'000'000'000;
    CHECK_THROWS_AS(detect_one_in_ten(), InputError);
    settings.format = OutputFormat::bnii;
    CHECK_NOTHROW(detect_one_in_ten());
    settings.compression = Compression::lz4hc;
    CHECK_THROWS_AS(detect_one_in_ten(), InputError);
    scene.recording.stop_after_detections = 1'000'000;
    CHECK_NOTHROW(detect_one_in_ten());
    CHECK(entries() == 0);
}

}  // namespace mcxcl
