#include "buffer.hpp"

#include <algorithm>
#include <numeric>

#include "control_group.hpp"
#include "download.hpp"
#include "sizes.hpp"
#include "testing.hpp"

using namespace mcxcl;

namespace {

bool is_all_zero(const Buffer& buffer) {
    std::vector<char> bytes(buffer.bytes(), 1);
    buffer.read(bytes);
    return std::all_of(bytes.begin(), bytes.end(), [](char byte) { return byte == 0; });
}

}  // namespace

TEST_CASE("a buffer starts as zeros, and clear() makes it so again", "[transfer]") {
    Context context;
    const std::uint64_t size = GENERATE(1, 4099, 5 * mebibyte);
    Buffer buffer(context, "a test", size);
    CHECK(is_all_zero(buffer));
    buffer.write(std::vector<char>{7}, size - 1);
    CHECK_FALSE(is_all_zero(buffer));
    buffer.clear();
    CHECK(is_all_zero(buffer));
}

TEST_CASE("every way in and out of a buffer carries the same bytes", "[transfer]") {
    Context context;
    std::vector<std::uint32_t> values(GENERATE(3, 200'000));
    std::iota(values.begin(), values.end(), 1);
    const auto bytes = std::as_bytes(std::span(values));
    const auto is_same = [&](std::span<const std::byte> seen) {
        return std::equal(seen.begin(), seen.end(), bytes.begin(), bytes.end());
    };
    Buffer first(context, "a test", bytes.size() + 8);
    Buffer second(context, "a test", bytes.size());
    first.write(values, 8);
    bool arrived = false;
    // One inside the other, so that both need their staging memory at once.
    const auto copy_to_second = [&](std::span<const std::byte> from) {
        second.overwrite(from.size(), [&](std::span<std::byte> to) {
            std::fill(to.begin(), to.end(), std::byte{0});
            arrived = is_same(from);
            std::copy(from.begin(), from.end(), to.begin());
        });
    };
    first.inspect(bytes.size(), copy_to_second, 8);
    CHECK(arrived);
    CHECK(is_same(Download(second, second.bytes()).wait()));
    CHECK_THROWS_AS(second.write(values, 1), std::out_of_range);
}

TEST_CASE("buffers are held to the limits, and give their share back") {
    Context context({.memory = {.buffer_bytes = 1000, .total_bytes = 1500}});
    CHECK_THROWS_WITH(Buffer(context, "tallies", 1001), mentions("tallies needs 1001 bytes"));
    CHECK_THROWS_WITH(Buffer(context, "tallies", std::uint64_t{1} << 62, 4), mentions("overflows"));
    {
        const Buffer held(context, "labels", 250, 4);
        CHECK_THROWS_WITH(Buffer(context, "tallies", 501),
                          mentions("501 bytes are needed and 500 bytes are available"));
    }
    CHECK(Buffer(context, "tallies", 1000).bytes() == 1000);
}

TEST_CASE("options cannot raise a device's limits") {
    Context context({.memory = {UINT64_MAX - 1, UINT64_MAX - 1}});
    const auto own = context.device().memory;
    CHECK(context.limits().buffer_bytes <= own.buffer_bytes);
    CHECK(context.limits().total_bytes <= own.total_bytes);
    CHECK_THROWS_AS(Buffer(context, "a test", own.buffer_bytes + 1), MemoryError);
}

TEST_CASE("on a CPU, a buffer takes memory only where it is written") {
    Context context;
    const auto resident = [] { return read_statistic("/proc/self/status", "VmRSS:").value_or(0) * kibibyte; };
    if (!context.device().is_cpu || resident() == 0) {
        return;
    }
    const auto before = resident();
    Buffer buffer(context, "a test", 256 * mebibyte);
    buffer.write(std::vector<char>{1}, 100 * mebibyte);
    buffer.clear();
    context.finish();
    CHECK(resident() < before + 32 * mebibyte);
}

TEST_CASE("a refused job runs again with lower limits, until nothing smaller fits") {
    Context context({.memory = {.total_bytes = mebibyte}});
    const std::uint64_t least = GENERATE(1000, 200'000);
    std::uint64_t granted = 0;
    const auto job = [&] {
        const Buffer buffer(context, "a test", std::max(least, context.limits().total_bytes));
        if (buffer.bytes() > 100'000) {
            throw AllocationRefused("the driver said no");
        }
        granted = buffer.bytes();
    };
    if (least < 100'000) {
        context.retry_smaller(job);
        CHECK(granted >= 75'000);
    } else {
        CHECK_THROWS_WITH(context.retry_smaller(job), mentions("200000 bytes are needed") && mentions("said no"));
    }
    CHECK_THROWS_AS(context.retry_smaller([] { throw AllocationRefused("not for a buffer"); }), AllocationRefused);
}
