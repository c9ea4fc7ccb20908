#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "keyword_job.hpp"
#include "mie.hpp"
#include "photon_header.hpp"
#include "sample_job.hpp"

namespace mcxcl {

namespace {

constexpr const char* with_detectors = R"({"Optode": {"Detector": [
    {"Pos": [2, 2, 1], "R": 0.5, "Dir": [0, 0, 2]}, {"Pos": [4, 2, 1], "R": 1, "Dir": [0, 1, 1, 3]}]}})";

Scene suspension_scene(std::string_view medium) {
    return load_sample(fmt::format(R"({{"Optode": {{"Source": {{"WaveLength": 632.8, "IQUV": [1, 0, 1, 0]}}}},
        "Domain": {{"Media": [[0, 0, 1, 1], {}], "MieScatter": [[0.125, 1.015, 1.152e-4, 1.59, 1.33]]}}}})",
                                   medium))
        .scene;
}

Job read_keywords(const char* text, const KeywordArrays& arrays = {}) {
    auto keywords = Json::parse(R"({"prop": [[0, 0, 1, 1], [0.1, 1, 0, 1.4], [0, 2, 0, 1]], "srcpos": [2, 2, 1],
        "srcdir": [0, 0, 1], "detpos": [[2, 2, 1, 1], [3, 2, 1, 1]],
        "shapes": {"Shapes": [{"Grid": {"Tag": 1, "Size": [4, 3, 2]}}]}})");
    keywords.merge_patch(Json::parse(text));
    return KeywordReader().read(keywords, arrays, {"pencil"});
}

template <typename Value>
ArrayView columns_of(Element element, std::vector<std::uint64_t> shape, const std::vector<Value>& values) {
    return {element,
            std::move(shape),
            true,
            {reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * sizeof(Value)}};
}

}  // namespace

TEST_CASE("each replay type has its letter and its names") {
    using enum Quantity;
    const auto row = GENERATE(table<const char*, const char*, Quantity>({{"J", "wl", mean_path},
                                                                         {"p", "wp", mean_scatters},
                                                                         {"m", "wm", mean_momentum},
                                                                         {"t", "wltof", timed_path},
                                                                         {"b", "wptof", timed_scatters},
                                                                         {"r", "rf", phased_path},
                                                                         {"s", "rfmus", phased_scatters},
                                                                         {"x", "x", fluence_rate}}));
    for (const char* word : {std::get<0>(row), std::get<1>(row)}) {
        const auto job = load_sample(with_detectors, {{"jacobian", "1"}, {"outputtype", word}});
        CHECK(job.scene.recording.quantity == std::get<2>(row));
    }
}

TEST_CASE("a request for a Jacobian outranks the file's forward type, and turns off roulette and records") {
    auto text = Json::parse(sample_text);
    text["Session"]["OutputType"] = "f";
    const auto job =
        load_request({.scene = {text.dump(), "scene.json"},
                      .overlay = with_detectors,
                      .flags = {{"jacobian", "1"}, {"minenergy", "0.1"}, {"repeat", "2"}, {"replaydet", "-1"}}});
    CHECK(job.scene.recording.quantity == Quantity::mean_path);
    CHECK(job.scene.replay.value().detector == -1);
    CHECK(job.scene.photons == 1000);
    CHECK(job.scene.roulette_weight == 0);
    CHECK_FALSE(job.scene.detects());
    CHECK_THAT(job.warnings.at(0), mentions("MinEnergy is ignored"));
}

TEST_CASE("type r without replay is the fluence rate of a modulated source") {
    const auto scene = load_sample("{}", {{"outputtype", "r"}, {"frequency", "1e8"}}).scene;
    CHECK(scene.recording.quantity == Quantity::fluence_rate);
    CHECK(scene.is_complex());
    CHECK_THROWS_WITH(load_sample("{}", {{"outputtype", "r"}}), mentions("needs Optode.Source.Frequency"));
    CHECK_THAT(read_keywords(R"({"omega": 1e9})").scene.frequency, WithinRel(5e8 / std::numbers::pi, 1e-15));
    CHECK_THROWS_WITH(read_keywords(R"({"omega": -2})"), mentions("omega is -2,"));
}

TEST_CASE("adjoint types make the detectors sources") {
    const auto scene = load_sample(with_detectors, {{"outputtype", "q"}}).scene;
    CHECK(scene.recording.adjoint == std::vector{AdjointKind::mua, AdjointKind::reduced_mus});
    CHECK(scene.recording.quantity == Quantity::fluence);
    CHECK(scene.source.selection == -1);
    CHECK(scene.source.detector_emitters == 2);
    CHECK(scene.source.emitters.at(1).param1 == Vector4{0.5F, 0, 0, 0});
    CHECK(scene.source.emitters.at(2).position == Vector3{3, 1, 0});
    CHECK(scene.source.emitters.at(2).direction == Vector3{0, 1, 1});
    CHECK(scene.source.emitters.at(2).focal_length == 3);
    const auto plain = load_sample(with_detectors, {{"srcid", "-2"}}).scene;
    CHECK(plain.source.emitters.size() == 3);
    CHECK(plain.recording.adjoint.empty());
    CHECK(load_sample(with_detectors).scene.source.emitters.size() == 1);
    CHECK_THROWS_WITH(load_sample("{}", {{"outputtype", "a"}}), mentions("need detectors"));
    CHECK(read_keywords(R"({"outputtype": "adjoint_mus", "detdir": [0, 0, 1]})").scene.source.emitters.size() == 3);
    CHECK_THROWS_WITH(read_keywords(R"({"outputtype": "adjoint"})"), mentions("detpos[0] has no detdir"));
}

TEST_CASE("Brownian coefficients are one for all media or one for each") {
    const auto with = [](const char* brownian, const char* lags) {
        return load_sample(with_detectors, {{"brownian", brownian}, {"lags", lags}, {"wavelength", "785"}})
            .scene.recording.correlation.value();
    };
    CHECK(with("1e-6", "").brownian == std::vector{1e-6, 1e-6});
    CHECK(with("[0, 2e-6]", "").brownian == std::vector{0.0, 2e-6});
    CHECK(with("0", "1e-5,1e-3").lags == std::vector{1e-5, 1e-3});
    const auto lags = with("0", "").lags;
    REQUIRE(lags.size() == 200);
    CHECK_THAT(lags.front(), WithinRel(1e-7, 1e-12));
    CHECK_THAT(lags.back(), WithinRel(0.1, 1e-12));
    CHECK_THROWS_WITH(with("1,2,3", ""), mentions("--brownian: Domain.Brownian has 3 entries"));
    CHECK_THROWS_WITH(with("1,x", ""), mentions("Brownian[1] is \"x\""));
}

TEST_CASE("Mie spheres replace their medium by the rule that its row chooses") {
    const auto scene = suspension_scene("[0, 0, 1, 1]");
    const MieSphere sphere(2 * std::numbers::pi * 1.015 * 1.33 / 0.6328, 1.59 / 1.33);
    const auto& medium = scene.media.at(1);
    CHECK(medium.mua == 0.125F);
    CHECK(medium.n == 1.33F);
    CHECK_THAT(medium.g, WithinAbs(sphere.mean_cosine(), 1e-5));
    CHECK_THAT(medium.mus, WithinAbs(0.1152 * sphere.efficiency() * std::numbers::pi * 1.015 * 1.015, 1e-5));
    CHECK(scene.polarization.value().stokes == Vector4{1, 0, 1, 0});
    CHECK(scene.recording.fields == (1 | 4 | 32 | 64 | 128));
    CHECK(suspension_scene("[0, 3, 1, 1]").media.at(1).mus == 3);
    CHECK_THAT(suspension_scene("[0, 3, 0.5, 1]").media.at(1).mus * (1 - medium.g), WithinAbs(1.5, 1e-5));
    CHECK_THROWS_WITH(suspension_scene("[0, 3, 1, 1], [0, 3, 1, 1]"), mentions("MieScatter has 1 entries"));
    CHECK(load_sample("{}", {{"savedetflag", "DXI"}}).scene.recording.fields == (1 | 16));
}

TEST_CASE("a split voxel keeps all 64 bits of a list, and one with equal labels is whole") {
    // Labels 1 and 2, the point (255, 0, 51) and the normal (255, 127, 128): nearly the plane x = 1.
    const auto scene = load_sample(fmt::format(R"({{"Domain": {{"MediaFormat": "svmc"}}, "Shapes":
        {{"_ArrayType_": "uint64", "_ArraySize_": [3, 1, 1], "_ArrayData_": [{}, {}, 1]}}}})",
                                               0x80'7F'FF'33'00'FF'02'01ULL, 0xFF'FF'FF'FF'FF'FF'02'02ULL))
                           .scene;
    CHECK(scene.volume.labels == Labels(std::vector<std::uint8_t>{1, 2, 1}));
    const auto& splits = scene.volume.splits;
    CHECK(splits.at(0).upper == 2);
    CHECK(splits.at(0).normal == std::array<std::int16_t, 3>{32766, -128, 128});
    CHECK_THAT(splits.at(0).offset, WithinAbs(Split::unit * (0.5 + 0.2 / 255), 1));
    CHECK(splits.at(1).upper == 0);
    const std::vector<std::uint8_t> bytes{1, 2, 255, 0, 51, 255, 127, 128};
    const auto job = read_keywords(R"({"shapes": null})", {.volume = columns_of(Element::i8, {8, 1, 1, 1}, bytes)});
    CHECK(job.scene.volume.splits.at(0).offset == splits.at(0).offset);
    CHECK_THROWS_WITH(read_keywords(R"({"shapes": null, "splitvoxels": true})",
                                    {.volume = columns_of(Element::u8, {2, 2, 2}, bytes)}),
                      mentions("no shapes"));
}

TEST_CASE("arrays of seeds and records are replayed by the layout of savedetflag") {
    const std::vector<PhotonSeed> seeds{{5, 9}, {1ULL << 40, 9}, {8, 9}};
    const std::vector<float> rows{1, 0, 0, 1, 2, 2 + 65536, 0, 0, 3, 4, 2, 0, 0, 5, 6};
    KeywordArrays arrays{.seeds = columns_of(Element::u8, {16, 3}, seeds),
                         .detections = columns_of(Element::f32, {5, 3}, rows)};
    const auto scene = read_keywords(R"({"savedetflag": "dsp", "replaydet": 2})", arrays).scene;
    CHECK(scene.photons == 2);
    CHECK(scene.origin_of(0).number == 1ULL << 40);
    CHECK(scene.origin_of(1).seed == 9);
    CHECK(scene.replay->stored->detectors == std::vector{2, 2});
    CHECK(scene.replay->stored->paths == std::vector<float>{3, 4, 5, 6});
    CHECK_THROWS_WITH(read_keywords("{}", arrays), mentions("(5, 3), but with this savedetflag"));
    CHECK_THROWS_WITH(read_keywords(R"({"savedetflag": "pv"})", arrays), mentions("needs D in savedetflag"));
    arrays.detections.reset();
    CHECK_THROWS_WITH(read_keywords("{}", arrays), mentions("detphotons is missing"));
}

}  // namespace mcxcl
