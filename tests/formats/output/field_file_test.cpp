#include "jdata_writer.hpp"
#include "output_fixture.hpp"

namespace mcxcl {
namespace {

TEST_CASE_METHOD(OutputFixture, "Every format holds each value where its shape says") {
    const auto seed = GENERATE(range(0U, 14U));
    CAPTURE(seed);
    std::mt19937 random(seed);
    const auto up_to = [&](std::uint32_t most) { return 1 + static_cast<std::uint32_t>(random() % most); };
    const std::uint32_t patterns = scene.source.pattern_count = up_to(3);
    const std::uint32_t sources = up_to(2);
    scene.source.emitters.resize(sources);
    scene.source.selection = -1;
    scene.gates.count = up_to(3);
    resize({up_to(90), up_to(70), up_to(50)});
    settings.compression = static_cast<Compression>(seed % compression_names.size());

    // From one value to thousands, so that whole pieces are empty in some and none in others.
    const std::uint64_t field_size = scene.volume.voxel_count() * scene.gates.count;
    std::vector<float> interleaved(result.field.cell_count());
    std::vector<float> separate(interleaved.size());
    for (std::uint32_t count = 1U << seed; count > 0; --count) {
        const std::uint64_t pattern = random() % patterns;
        const std::uint64_t voxel = random() % field_size;
        const std::uint64_t source = random() % sources;
        const auto cell = pattern + patterns * (voxel + field_size * source);
        const auto amount = std::int64_t{up_to(1000)} - 100;
        deposit(cell, amount);
        interleaved[cell] += static_cast<float>(amount);
        separate[voxel + field_size * (pattern + patterns * source)] = interleaved[cell];
    }

    const auto size = scene.volume.size;
    for (const auto format : {OutputFormat::mc2, OutputFormat::ubj}) {
        CHECK((values_in<float>(file_content(write(format).at(0))) == interleaved));
    }
    const auto texture = file_content(write(OutputFormat::tx3).at(0));
    CHECK(values_in<std::uint32_t>(texture.substr(0, 16)) == std::vector{0x8814U, size[0], size[1], size[2]});
    CHECK((values_in<float>(texture.substr(16)) == interleaved));
    CHECK((values_in<float>(file_content(write(OutputFormat::hdr).at(1))) == separate));
    const auto nifti = file_content(write(OutputFormat::nii).at(0));
    CHECK(value_at<std::uint16_t>(nifti, 48) == scene.gates.count * patterns * sources);
    CHECK((values_in<float>(nifti.substr(352)) == separate));
    for (const auto format : {OutputFormat::jnii, OutputFormat::bnii}) {
        const auto tree = read_tree(write(format).at(0));
        std::vector shape{size[0], size[1], size[2], scene.gates.count, patterns, sources};
        shape.resize(sources > 1 ? 6 : 5);
        CHECK(tree["NIFTIData"]["_ArraySize_"] == shape);
        CHECK(tree["NIFTIData"]["_ArrayOrder_"] == "c");
        CHECK((array_values<float>(tree["NIFTIData"]) == separate));
    }
}

TEST_CASE_METHOD(OutputFixture, "Each pattern is normalised by its own energy") {
    scene.source.pattern_count = 2;
    scene.recording = {.quantity = Quantity::energy};
    resize({2, 1, 1});
    scene.source.patterns = {1, 4};
    result.ledger.launched = WideInteger::shifted(8, Result::ledger_fraction_bits);
    result.field_unit = 4;
    for (std::uint64_t cell = 0; cell < 4; ++cell) {
        deposit(cell, 1);
    }
    CHECK(values_in<float>(file_content(write(OutputFormat::mc2).at(0))) == std::vector{0.5F, 0.125F, 0.5F, 0.125F});
    CHECK(values_in<float>(file_content(write(OutputFormat::hdr).at(1))) == std::vector{0.5F, 0.5F, 0.125F, 0.125F});
}

TEST_CASE_METHOD(OutputFixture, "Self-describing files state what they hold and where it lies") {
    scene.seed = 4294967295;
    scene.voxel_size = 0.5;
    scene.recording.normalization = GENERATE(Normalization::none, Normalization::all);
    const bool raw = scene.recording.normalization == Normalization::none;
    settings.placement = Placement{{{{0, 0.5, 0, -10}, {-0.5, 0, 0, 20}, {0, 0, 0.5, 30}}}, 4};

    const auto tree = read_tree(write(OutputFormat::jnii).at(0));
    CHECK(tree["_DataInfo_"]["Quantity"] == (raw ? "raw fluence rate" : "fluence rate"));
    CHECK(tree["_DataInfo_"]["Unit"] == (raw ? "weight x voxel edge" : "1/(mm^2 s)"));
    CHECK(tree["_DataInfo_"]["RNGSeed"] == scene.seed);
    CHECK(tree["NIFTIHeader"]["Affine"] == settings.placement->affine);

    const auto header = file_content(write(OutputFormat::hdr).at(0));
    CHECK(header.size() == 348);
    CHECK(header.substr(148, 80).c_str() == tree["NIFTIHeader"]["Description"].get<std::string>());
    CHECK(values_in<float>(header.substr(80, 16)) == std::vector{0.5F, 0.5F, 0.5F, 0.005F});
    CHECK(value_at<std::int16_t>(header, 254) == 4);
    CHECK(values_in<float>(header.substr(296, 16)) == std::vector<float>{-0.5, 0, 0, 20});
    CHECK(header.substr(344, 3) == "ni1");
}

TEST_CASE_METHOD(OutputFixture, "An axis past 32767 makes the header NIfTI-2") {
    resize({32767, 1, 2});
    CHECK(value_at<std::int32_t>(file_content(write(OutputFormat::nii).at(0)), 0) == 348);
    resize({32768, 1, 2});
    const auto nifti = file_content(write(OutputFormat::nii).at(0));
    CHECK(value_at<std::int32_t>(nifti, 0) == 540);
    CHECK(values_in<std::int64_t>(nifti.substr(16, 40)) == std::vector<std::int64_t>{4, 32768, 1, 2, 1});
    CHECK(nifti.size() == 544 + sizeof(float) * 65536);
}

TEST_CASE_METHOD(OutputFixture, "A volume of more than 2^32 values is written") {
    resize({2048, 2048, 1025});
    deposit(result.field.cell_count() - 1, 7);
    const auto array = read_tree(write(OutputFormat::bnii).at(0))["NIFTIData"];
    CHECK(array["_ArrayZipSize_"] == result.field.cell_count());
    CHECK(largest_decompressed_size(Compression::zlib, array["_ArrayZipData_"].get_binary().size()) >=
          result.field.cell_count() * sizeof(float));

    settings.compression = Compression::lz4hc;
    CHECK_THROWS_WITH(check_destination(scene, settings), mentions("lz4hc"));
}

TEST_CASE_METHOD(OutputFixture, "A name stays text, whatever is in it") {
    const auto format = GENERATE(OutputFormat::jnii, OutputFormat::bnii);
    settings.id = R"(it's "{a}\n", é)";
    CHECK(read_tree(write(format).at(0))["NIFTIHeader"]["Name"] == settings.id);
}

TEST_CASE("A tree is written as JSON even if its text is not UTF-8") {
    Volume volume{{2, 1, 3}, std::vector<std::uint8_t>{1, 2, 3, 4, 5, 6}};
    JDataWriter writer(Compression::zlib);
    std::ostringstream text;
    writer.write_text({{"ID", "caf\xE9"}, {"Shapes", writer.embed(label_array(volume))}}, text);
    const auto tree = nlohmann::json::parse(text.str());
    CHECK(tree["ID"] == "caf\xEF\xBF\xBD");
    CHECK(array_values<std::uint8_t>(tree["Shapes"]) == std::vector<std::uint8_t>{1, 3, 5, 2, 4, 6});
}

TEST_CASE_METHOD(OutputFixture, "The mask marks the surface under a detector, and nothing below it") {
    resize({5, 6, 7});
    scene.volume.labels = std::vector<std::uint8_t>(scene.volume.voxel_count(), 2);
    scene.detectors = {{{2, 3, 0}, 0.4F}, {{0, 0, 0}, -3}, {{1e30F, 0, 0}, 1}};
    const auto marked = array_values<std::uint32_t>(read_tree(write_mask(scene, settings))["NIFTIData"]);
    settings.format = OutputFormat::mc2;
    const auto pairs = values_in<std::uint16_t>(file_content(write_mask(scene, settings)).substr(352));
    for (std::size_t voxel = 0; voxel < scene.volume.voxel_count(); ++voxel) {
        const auto x = voxel % 5;
        const auto y = voxel / 5 % 6;
        const auto z = voxel / 30;
        const bool touches_detector = (x == 1 || x == 2) && (y == 2 || y == 3) && z == 0;
        CHECK(marked.at(z + 7 * (y + 6 * x)) == (touches_detector ? 0x80000002 : 2));
        CHECK(pairs.at(2 * voxel) == 2);
        CHECK(pairs.at(2 * voxel + 1) == (touches_detector ? 1 : 0));
    }
}

}  // namespace
}  // namespace mcxcl
