#include "fill.hpp"

#include <cstring>
#include <numeric>

#include "fill_check.hpp"
#include "scratch_kernel.hpp"
#include "testing.hpp"

using namespace mcxcl;

TEST_CASE("fill gives element i = i for any type, count and budget") {
    std::mt19937_64 random(3);
    for (int trial = 0; trial < 40; ++trial) {
        const MemoryLimits limits{16 + random() % 3000, 32 + random() % 3000};
        const FillJob job{1 + random() % 3000, element_types.at(trial % element_types.size()).one, true};
        CAPTURE(trial, job.count, limits.buffer_bytes, limits.total_bytes);
        Context context(
            {.threads = trial % 2 == 0 ? std::optional<std::uint64_t>(1 + trial) : std::nullopt, .memory = limits});
        std::vector<std::byte> bytes;
        const auto report =
            fill(context, job, [&](auto chunk) { bytes.insert(bytes.end(), chunk.begin(), chunk.end()); });
        CHECK(report.chunks == plan_fill(context, job).chunk.chunks);
        std::visit(
            [&](auto one) {
                std::vector<decltype(one)> expected(job.count);
                std::iota(expected.begin(), expected.end(), 0);
                REQUIRE(bytes.size() == job.count * sizeof one);
                CHECK(std::memcmp(bytes.data(), expected.data(), bytes.size()) == 0);
            },
            job.value);
    }
}

TEST_CASE("the iota kernel is exact far past 2^32, as the host's own conversions are") {
    Context context;
    ProgramSource source{.files = {"workloads/share.cl", "workloads/fill.cl"}};
    for (const auto& type : element_types) {
        source.switches.emplace(type.kernel_switch, type.one.index());
    }
    Kernel kernel(context, source, "fill_iota");
    constexpr std::uint32_t vectors = 64;
    const Buffer buffer(context, "a test", vectors, 16);
    for (const auto& type : element_types) {
        for (int bit = 10; bit < 53; ++bit) {
            const auto first = (std::uint64_t{1} << bit) - 32;
            const auto first_vector = first * element_bytes(type.one) / 16;
            kernel.launch({}, buffer, vectors, vectors, static_cast<std::uint32_t>(type.one.index()), first_vector);
            CAPTURE(type.name, bit);
            CHECK_NOTHROW(buffer.inspect(buffer.bytes(), [&](auto bytes) {
                check_filled({0, type.one, true}, first, bytes);
            }));
        }
    }
}

TEST_CASE("the check names one wrong element among millions, and tells the zeros apart") {
    std::vector<float> values(2'000'001, 0.0F);
    const FillJob job{values.size(), 0.0F};
    CHECK_NOTHROW(check_filled(job, 0, std::as_bytes(std::span(values))));
    values.back() = -0.0F;
    CHECK_THROWS_WITH(check_filled(job, 5'000'000'000, std::as_bytes(std::span(values))),
                      mentions("element 5002000000 -0"));
}
