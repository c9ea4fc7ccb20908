#include "bjdata.hpp"

#include <nlohmann/json.hpp>
#include <random>
#include <string>

#include "error.hpp"
#include "testing.hpp"

namespace mcxcl {
namespace {

using namespace std::string_literals;
using nlohmann::json;

json parsed(const std::string& bytes) {
    return parse_bjdata(std::as_bytes(std::span(bytes)));
}

json sample_tree() {
    return json::parse(R"({"name": "a \"head\"", "sizes": [1, 300, 70000, 5000000000, -1, -300, -70000],
        "bytes": [1, 2, 3], "edge": [0.5, 1e-300], "nested": [{"on": true, "off": false}, null, [], {}]})");
}

TEST_CASE("What another library writes as Binary JData is read, counted or not") {
    const auto tree = sample_tree();
    for (const int optimisation : {0, 1, 2}) {
        const auto bytes = json::to_bjdata(tree, optimisation > 0, optimisation > 1);
        CHECK(parse_bjdata(std::as_bytes(std::span(bytes))) == tree);
    }
}

TEST_CASE("An array's data stay bytes") {
    const auto zipped = parsed("{U\x0e_ArrayZipData_[$B#U\x02\x07\x08}");
    CHECK(zipped["_ArrayZipData_"] == json::binary({7, 8}, 'U'));

    const auto matrix = parsed(
        "[$I#[$U#U\x02\x02\x02"
        "abcdefgh");
    CHECK(matrix["_ArrayType_"] == "int16");
    CHECK(matrix["_ArraySize_"] == json{2, 2});
    CHECK(matrix["_ArrayOrder_"] == "r");
    CHECK(matrix["_ArrayData_"] == json::binary({'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'}, 'I'));
    CHECK(parsed("[$U#[[U\x02U\x02]]abcd")["_ArrayOrder_"] == "c");
    CHECK(parsed("[$U#[U\x01U\x03]\x04\x05\x06") == json{4, 5, 6});
}

TEST_CASE("Binary JData that claims more than it holds is refused before anything is allocated") {
    const auto huge = "L\0\0\0\0\0\0\0\x40"s;
    for (const auto& bytes : {"[$D#" + huge, "[$Z#" + huge, "[#" + huge, "S" + huge, "[$U#[" + huge + huge + "]",
                              "{$Z#" + huge, "Si\xff"s, std::string(100'000, '['), ""s}) {
        CHECK_THROWS_AS(parsed(bytes), InputError);
    }
}

TEST_CASE("Damaged Binary JData gives a tree or an input error, and nothing else") {
    const auto whole = json::to_bjdata(sample_tree(), true, true);
    const std::string markers = "[]{}$#NZTSCUiLD\x01\x02";
    std::mt19937 random(5);
    int refused = 0;
    for (int trial = 0; trial < 5000; ++trial) {
        std::string bytes(whole.begin(), whole.end());
        for (int change = 0; change <= trial % 3; ++change) {
            bytes[random() % bytes.size()] = markers[random() % markers.size()];
        }
        try {
            parsed(bytes);
        } catch (const InputError&) {
            ++refused;
        }
    }
    CHECK(refused > 0);
}

}  // namespace
}  // namespace mcxcl
