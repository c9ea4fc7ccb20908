#include "squares.hpp"

#include "arena.hpp"
#include "testing.hpp"

using namespace mcxcl;

TEST_CASE("squares finds what plain division finds, even with room for one match") {
    const std::uint64_t memory = GENERATE(Arena::header_bytes + 4, 1 << 20);
    Context context({.memory = {.total_bytes = memory}});
    std::uint64_t divisor = 1;
    for (std::uint64_t digits = 1; digits <= SquaresJob::most_digits; ++digits) {
        divisor *= 10;
        constexpr std::uint64_t limit = 1'000'001;
        std::vector<SplitSquare> expected;
        for (std::uint64_t x = 1; x < limit; ++x) {
            if (x * x / divisor + x * x % divisor == x) {
                expected.push_back({x * x / divisor, x * x % divisor});
            }
        }
        CAPTURE(memory, digits);
        CHECK(find_squares(context, {limit, digits}) == expected);
    }
}

TEST_CASE("the limit itself is not searched") {
    Context context;
    CHECK(find_squares(context, {1}).empty());
    CHECK(find_squares(context, {45}).size() == 1);
    CHECK(find_squares(context, {46}).size() == 2);
}
