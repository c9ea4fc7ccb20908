#include <cmath>

#include "sample_job.hpp"

namespace mcxcl {

TEST_CASE("a flag outranks the overlay, and that the file, key by key") {
    const auto job = load_sample(R"({"session": {"id": "over", "PHOTONS": "20"}, "Optode.Source.Dir": [1, 0, 0]})",
                                 {{"photon", "16777217"}, {"outputtype", "Energy"}});
    CHECK(job.scene.photons == 16777217);
    CHECK(job.output.id == "over");
    CHECK(job.scene.seed == 7);
    CHECK(job.output.format == OutputFormat::nii);
    CHECK(job.scene.recording.quantity == Quantity::energy);
    CHECK(job.scene.voxel_size == 0.5);
    CHECK(job.scene.source.emitters.at(0).position == Vector3{1, 2, 0});
    CHECK(job.scene.source.emitters.at(0).direction == Vector3{1, 0, 0});
    CHECK(job.warnings.empty());
}

TEST_CASE("only the value that wins is checked, and its giver is named") {
    const auto* bad = R"({"Session": {"Photons": 0}})";
    CHECK(load_sample(bad, {{"photon", "3"}}).scene.photons == 3);
    CHECK_THROWS_WITH(load_sample(bad), mentions("--json: Session.Photons is 0, but must be from 1 to 1e+15"));
    CHECK_THROWS_WITH(load_sample("{}", {{"unitinmm", "-1"}}), mentions("-u/--unitinmm: Domain.LengthUnit is -1"));
    CHECK_THROWS_WITH(load_sample("{}", {{"srcid", "2"}}), mentions("--srcid: Optode.Source.ID is 2"));
}

TEST_CASE("bad values are refused by name") {
    const auto [overlay, message] = GENERATE(table<const char*, const char*>({
        {R"({"Domain": {"LenghtUnit": 1}})", R"(did you mean "LengthUnit")"},
        {R"({"Domain": {"LengthUnit": null}})", "LengthUnit is null, but must be a number"},
        {R"({"Domain": {"LengthUnit": true}})", "LengthUnit is true, but must be a number"},
        {R"({"Domain": {"Step": [1, 1, 2]}})", "must be cubes"},
        {R"({"Domain": {"Media": [[0, 0, 1, 1], [1, 1, 0]]}})", "Domain.Media[1] is [1,1,0]"},
        {R"({"Domain": {"Media": [[0, 0, 1, 1], {"mua": 1, "mus": 1, "g": 0}]}})", "Domain.Media[1].n is missing"},
        {R"({"Domain": {"InverseCDF": [0.5, 0]}})", "InverseCDF[1] is 0"},
        {R"({"Domain": {"MediaFormat": "mua_float"}})", "only on labels"},
        {R"({"Domain": {"VolumeFile": "a.bin"}, "Shapes": [{"Name": 1}]})", "only one may be"},
        {R"({"Domain": 3})", "Domain is 3, but must be an object"},
        {R"({"Forward": {"Dt": 1}})", "into 0 gates"},
        {R"({"Session": {"BCFlags": "aax"}})", "BCFlags"},
        {R"({"Session": {"BCFlags": "______0000000"}})", "BCFlags"},
        {R"({"Session": {"DoMismatch": "perhaps"}})", "true, false"},
        {R"({"Session": {"OutputFormat": "png"}})", "one of mc2, nii"},
        {R"({"Session": {"RNGSeed": 4294967296}})", "to 4294967295"},
        {R"({"Session": {"Repeat": 0}})", "Repeat is 0"},
        {R"({"Optode": {"Source": {"Dir": [0, 0, 0]}}})", "must have a length"},
        {R"({"Optode": {"Source": {"Type": "pattern"}}})", "Pattern is missing"},
        {R"({"Optode.Source.Pos": [[1, 1, 1], [1, 1, 1], [1, 1, 1]], "Optode.Source.Param1": [[1], [2]]})", "2 rows"},
        {R"({"Shapes": [{"Torus": {}}]})", "unknown shape command"},
        {R"({"Shapes": [{"Name": "a", "Origin": [0, 0, 0]}]})", "a single command"},
        {R"({"Shapes": [{"Sphere": {"O": [1, 1, 1], "R": 1}}]})", "Dim is missing"},
        {R"({"Shapes": [{}, {"Cylinder": {"C0": [1, 1, 1], "C1": [1, 1, 1], "R": 1}}]})", "Shapes[1].Cylinder"},
    }));
    CHECK_THROWS_WITH(load_sample(overlay), mentions(message));
}

TEST_CASE("an unknown key warns, and one in the wrong section says where it belongs") {
    CHECK(load_sample(R"({"Help": {"anything": 1}})").warnings.empty());
    CHECK_THAT(load_sample(R"({"Author": "x"})").warnings.at(0), mentions("\"Author\", which is ignored"));
    CHECK_THAT(load_sample(R"({"Session": {"LengthUnit": 2}})").warnings.at(0), mentions("belongs in Domain"));
}

TEST_CASE("gates are counted by rounding") {
    const auto whole = load_sample(R"({"Forward": {"T1": 3e-9, "Dt": 5e-10}})");
    CHECK(whole.scene.gates.count == 6);
    CHECK(whole.warnings.empty());
    const auto broken = load_sample(R"({"Forward": {"T1": 2.4e-9, "Dt": 1e-9}})");
    CHECK(broken.scene.gates.count == 2);
    CHECK_THAT(broken.warnings.at(0), mentions("rounded to 2"));
}

TEST_CASE("seeds and repeats") {
    CHECK(load_sample("{}", {{"seed", "4294967295"}}).scene.seed == UINT32_MAX);
    CHECK(load_sample("{}", {{"seed", "-1"}}).seed_is_from_clock);
    CHECK(load_sample("{}", {{"repeat", "3"}}).scene.photons == 1500);
    CHECK(load_sample("{}", {{"repeat", "-3"}}).scene.photons == 500);
}

TEST_CASE("record fields come from the mask and the switches") {
    const auto* off = R"({"Session": {"DoPartialPath": 0}})";
    const auto recording = load_sample(off, {{"savedetflag", "wSi"}, {"saveexit", "1"}}).scene.recording;
    CHECK(recording.detections);
    CHECK(recording.fields == (2 | 16 | 32 | 64));
    CHECK_FALSE(load_sample("{}", {{"momentum", "1"}, {"savedet", "0"}}).scene.recording.detections);
    CHECK(load_sample("{}", {{"savedetflag", "0"}}).scene.recording.fields == 5);
    CHECK(load_sample("{}", {{"savedet", "3"}, {"maxdetphoton", "1e2"}}).scene.recording.stop_after_detections == 100);
    CHECK_FALSE(load_sample("{}", {{"debug", "t"}}).scene.recording.volume);
}

TEST_CASE("a single row serves every source") {
    const auto emitters = load_sample(R"({"Optode": {"Source": {"Type": " DISK ", "Pos": [[1, 1, 1, 0], [2, 2, 1, 3]],
        "Dir": [0, 0, 2, "-_Inf_"], "Param1": 1.5}}})")
                              .scene.source.emitters;
    REQUIRE(emitters.size() == 2);
    CHECK(emitters[0].weight == 1);
    CHECK(emitters[1].weight == 3);
    CHECK(emitters[1].focal_length == -INFINITY);
    CHECK(emitters[1].param1 == Vector4{1.5, 0, 0, 0});
}

TEST_CASE("a JData pattern with a leading axis is shared") {
    const auto source = load_sample(R"({"Optode": {"Source": {"Type": "pattern", "Param1": [2, 0, 0, 2],
        "Param2": [0, 2, 0, 1], "Pattern": {"_ArrayType_": "single", "_ArraySize_": [3, 2, 1],
        "_ArrayData_": [1, 2, 3, 4, 5, 6]}}}})")
                            .scene.source;
    CHECK(source.pattern_count == 3);
    CHECK(source.patterns == std::vector<float>{1, 2, 3, 4, 5, 6});
}

TEST_CASE("-P draws on top, from the scene's own origin") {
    const auto job =
        load_request({.scene = {sample_text, "scene.json"},
                      .overlay = R"({"Shapes": [{"Origin": [9, 9, 9]}, {"Grid": {"Tag": 1, "Size": [3, 1, 1]}}]})",
                      .drawing = R"({"Shapes": [{"Box": {"Tag": 2, "O": [2, 1, 1], "Size": [1, 1, 1]}}]})"});
    CHECK(job.scene.volume.labels == Labels(std::vector<std::uint8_t>{1, 2, 1}));
}

TEST_CASE("a legacy file's faults are named by line") {
    CHECK_THROWS_WITH(load_text("1e6 # photons\n\n7\n1 1,5 0\n", true), mentions("line 4"));
    CHECK_THROWS_WITH(load_text("1e6\r\n7\r\n1 1 0\r\n", true), mentions("ends before the source's direction"));
}

}  // namespace mcxcl
