#include "arena.hpp"

#include <algorithm>
#include <random>
#include <set>

#include "scratch_kernel.hpp"
#include "testing.hpp"

using namespace mcxcl;

namespace {

/// Work-item i asks for sizes[i] words, and fills them with i.
const std::string allocating_kernel = R"(
__kernel void probe(__global Arena* arena, __global const uint* sizes) {
    const uint item = get_global_id(0);
    __global uint* words = arena_allocate(arena, sizes[item]);
    for (uint word = 0; words && word < sizes[item]; ++word) {
        words[word] = item;
    }
})";

struct Drained {
    std::uint64_t granted = 0;
    std::uint64_t words = 0;
    std::uint64_t refused = 0;
};

/// Requires that what comes back is whole allocations, each once, with no gap.
Drained allocate_and_drain(Context& context, Kernel& kernel, Arena& arena, const std::vector<std::uint32_t>& sizes) {
    Buffer requests(context, "sizes", sizes.size(), sizeof(std::uint32_t));
    requests.write(sizes);
    kernel.launch({sizes.size(), 8}, arena.buffer(), requests);
    std::set<std::uint32_t> items;
    Drained drained;
    drained.refused = arena.drain([&](std::span<const std::uint32_t> words) {
        drained.words = words.size();
        while (!words.empty()) {
            const auto item = words[0];
            const auto size = sizes.at(item);
            REQUIRE(items.insert(item).second);
            REQUIRE(size <= words.size());
            REQUIRE(std::count(words.begin(), words.begin() + size, item) == size);
            words = words.subspan(size);
        }
    });
    drained.granted = items.size();
    return drained;
}

}  // namespace

TEST_CASE("every request is granted whole or counted as refused", "[transfer]") {
    Context context;
    auto kernel = probe_kernel(context, allocating_kernel);
    std::mt19937 random(2);
    for (const std::uint64_t bytes : {64, 68, 1000, 50'000, 400'000}) {
        Arena arena(context, bytes);
        for (const std::uint32_t largest : {1, 40, 2000}) {
            std::vector<std::uint32_t> sizes(64);
            std::generate(sizes.begin(), sizes.end(), [&] { return 1 + random() % largest; });
            const auto drained = allocate_and_drain(context, kernel, arena, sizes);
            CAPTURE(bytes, largest);
            CHECK(drained.granted + drained.refused == sizes.size());
            CHECK(drained.words <= arena.capacity_words());
            CHECK((drained.refused == 0 || drained.words + largest > arena.capacity_words()));
        }
    }
}

TEST_CASE("requests that sum past 2^32 words do not wrap the arena") {
    Context context;
    auto kernel = probe_kernel(context, allocating_kernel);
    Arena arena(context, Arena::header_bytes + 4096);

    const auto of_huge =
        allocate_and_drain(context, kernel, arena, {1, 1U << 31, 1U << 31, ~0U, 2, ~0U - 1, 1U << 30, 3});
    CHECK(of_huge.words == 6);
    CHECK(of_huge.refused == 5);

    const std::vector<std::uint32_t> many((1 << 22) + 64, 1024);
    const auto of_many = allocate_and_drain(context, kernel, arena, many);
    CHECK(of_many.granted == 1);
    CHECK(of_many.refused == many.size() - 1);
}
