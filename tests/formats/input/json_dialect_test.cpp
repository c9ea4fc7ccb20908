#include "json_dialect.hpp"

#include <nlohmann/json.hpp>

#include "input_text.hpp"
#include "testing.hpp"

namespace mcxcl {

TEST_CASE("what MCX accepts beyond JSON is read as meant") {
    Warnings warnings;
    const auto parse = [&](std::string_view text) { return parse_json(text, "a.json", warnings); };
    CHECK(parse("\xEF\xBB\xBF{\"a\": \"x\r\n\t\\\"\ny\",\r\n\"b\": 1}") == Json{{"a", "x   \" y"}, {"b", 1}});
    CHECK(warnings.empty());
    CHECK(parse(R"({"a": 1, "A": {"c": [2], "c": 3}, "b": 4})") == Json{{"a", 1}, {"b", 4}});
    CHECK_THAT(warnings.at(0), mentions("repeated"));
    CHECK(parse("{\"a\": 1}\n}") == Json{{"a", 1}});
    CHECK_THAT(warnings.back(), mentions("line 2, column 1"));
}

TEST_CASE("a syntax error gives the line of the file, also after line ends within strings") {
    Warnings warnings;
    CHECK_THROWS_WITH(parse_json("{\"a\": \"x\ny\",\n  \"b\" 1}", "a.json", warnings),
                      mentions("a.json, line 3, column 7"));
    CHECK_THROWS_WITH(parse_json("", "a.json", warnings), mentions("line 1"));
}

TEST_CASE("deep nesting is refused") {
    Warnings warnings;
    CHECK_THROWS_WITH(parse_json(std::string(1000000, '['), "a.json", warnings), mentions("limit of 64"));
}

TEST_CASE("numbers are read in C's and JData's spellings, and only whole") {
    CHECK(parse_number(" +.5e1 ") == 5);
    CHECK(parse_number("5.e-9") == 5e-9);
    CHECK(parse_number("-_Inf_") == -HUGE_VAL);
    for (const auto* text : {"", " ", "1,5", "1e7x", "1 2", "ten"}) {
        CHECK_FALSE(parse_number(text).has_value());
    }
}

TEST_CASE("a float's shortest decimal reads back as that float") {
    CHECK(shortest_decimal(0.2F) == 0.2);
    CHECK(static_cast<float>(shortest_decimal(7.038531e-26F)) == 7.038531e-26F);
}

}  // namespace mcxcl
