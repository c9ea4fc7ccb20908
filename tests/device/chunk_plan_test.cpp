#include "chunk_plan.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "testing.hpp"

using namespace mcxcl;

namespace {

using Lengths = std::vector<std::uint64_t>;

/// The rule itself, in plain arithmetic, for sizes too small to overflow.
bool obeys(const MemoryLimits& limits, const ChunkJob& job, const Lengths& shape, std::uint64_t& total) {
    auto sizes = job.fixed_buffers;
    bool indexable = true;
    for (const auto& buffer : job.buffers) {
        std::uint64_t cells = 1;
        for (std::size_t axis = 0; axis < buffer.axes; ++axis) {
            cells *= shape[axis] + job.axes[axis].padding;
        }
        indexable = indexable && cells <= buffer.most_cells;
        sizes.push_back(cells * buffer.cell_bytes);
    }
    total = std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0});
    return indexable && total <= limits.total_bytes &&
           *std::max_element(sizes.begin(), sizes.end()) <= limits.buffer_bytes;
}

}  // namespace

TEST_CASE("a plan fits, covers the array, and cannot grow along any axis") {
    std::mt19937_64 random(1);
    const auto up_to_bits = [&](int bits) { return 1 + random() % (std::uint64_t{1} << random() % (bits + 1)); };
    int refused = 0;
    int divided = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        ChunkJob job{.axes = std::vector<Axis>(1 + random() % 4), .fixed_buffers = {up_to_bits(10)}};
        for (auto& axis : job.axes) {
            axis = {up_to_bits(10), random() % 3};
            job.buffers.push_back({up_to_bits(4), 1 + random() % job.axes.size(), 16 * up_to_bits(30)});
        }
        const MemoryLimits limits{16 * up_to_bits(24), 16 * up_to_bits(24)};
        CAPTURE(trial);
        std::uint64_t total = 0;
        if (!obeys(limits, job, Lengths(job.axes.size(), 1), total)) {
            REQUIRE_THROWS_AS(plan_chunks(limits, job), MemoryError);
            ++refused;
            continue;
        }
        const auto plan = plan_chunks(limits, job);
        REQUIRE(obeys(limits, job, plan.shape, total));
        REQUIRE(plan.device_bytes == total);
        std::uint64_t chunks = 1;
        for (std::size_t axis = 0; axis < job.axes.size(); ++axis) {
            const auto length = job.axes[axis].length;
            auto grown = plan.shape;
            REQUIRE(grown[axis] <= length);
            REQUIRE((++grown[axis] > length || !obeys(limits, job, grown, total)));
            chunks *= (length + plan.shape[axis] - 1) / plan.shape[axis];
        }
        REQUIRE(plan.chunks == chunks);
        divided += chunks > 1 ? 1 : 0;
    }
    CHECK(refused > 100);
    CHECK(divided > 100);
}

TEST_CASE("a chunk is as near to a cube as its axes allow") {
    const auto shape = [](std::uint64_t bytes, std::uint64_t depth) {
        return plan_chunks({bytes, bytes}, {{{500}, {500}, {depth}}, {{1, 3}}}).shape;
    };
    CHECK(shape(1000, 500) == Lengths{10, 10, 10});
    CHECK(shape(1200, 500) == Lengths{12, 10, 10});
    CHECK(shape(1000, 2) == Lengths{22, 22, 2});
}

TEST_CASE("lengths near 2^63 do not overflow a plan") {
    constexpr auto huge = std::uint64_t{1} << 63;
    const auto plan = plan_chunks({std::uint64_t{1} << 30}, {{{huge, 2}}, {{8, 1}}});
    CHECK(plan.shape == Lengths{(1 << 27) - 2});
    CHECK(plan.chunks == huge / plan.shape[0] + 1);
    CHECK(plan_chunks({}, {{{huge}}, {{8, 1}}}).shape == Lengths{huge / 4 - 1});
    CHECK_THROWS_WITH(plan_chunks({1000, 1000}, {{{huge}, {huge}}, {{1, 2}}}), mentions("overflows"));
}

TEST_CASE("a refused plan gives the bytes needed and available") {
    const ChunkJob job{{{100, 2}}, {{8, 1}}, {1000}};
    CHECK_THROWS_WITH(plan_chunks({1010, 1010}, job), mentions("1024 bytes are needed and 1010 bytes are available"));
    CHECK_THROWS_WITH(plan_chunks({999, 5000}, job), mentions("1000 bytes are needed and 999 bytes are available"));
}
