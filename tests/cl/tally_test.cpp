#include "harvester.hpp"
#include "probe.hpp"

using namespace mcxcl;

namespace {

/// A row of four voxels; the first two have hot copies.
struct TallyBench {
    static constexpr kernel::Window window{.size = {4, 1, 1, 1}, .row = 24, .plane = 48, .voxels = 96};
    static constexpr kernel::TallyLayout layout{
        .cells = 96, .cell_values = 1, .hot_first = 7, .hot_cells = 8, .hot_copies = 3};
    static constexpr std::array<std::uint32_t, 4> cells{7, 14, 15, 22};

    ProgramSource source;
    TallyBuffers buffers{shared_context(), 3ULL * 96, 24};

    void add(const std::vector<Row>& rows) {
        Kernel(shared_context(), source, "probe_tally")
            .launch({rows.size(), 1}, buffers.words, buffers.marks, buffers.hot_sums, layout, rows_on_device(rows));
    }

    std::array<double, 4> harvest() {
        Arena arena(shared_context(), 1024);
        Field field(4);
        Workers workers;
        Harvester(shared_context(), Program(shared_context(), source), {.size = {4, 1, 1}}, buffers, arena)
            .harvest(window, layout, field, workers, true);
        std::array<double, 4> sums{};
        field.read(0, sums);
        return sums;
    }
};

}  // namespace

TEST_CASE("Tallies add exactly through all carries, with either sign") {
    TallyBench bench{probe_source(GENERATE(from_range(both_paths)))};
    // Amounts that are whole quanta, in cells 0 and 2 of the coarse word and in 1 and 3 of the fine.
    const auto rows = random_rows(40000, [](auto uniform) {
        const auto cell = static_cast<std::uint32_t>(uniform(0, 4));
        const double size = std::floor(uniform(0x1p10, 0x1p24)) * (cell % 2 == 0 ? 0x1p-18 : 0x1p-41);
        return Row{TallyBench::cells.at(cell), uniform(0, 1) < (cell < 2 ? 0.3 : 0.7) ? -size : size, 0.0};
    });
    std::array<double, 4> expected{};
    for (const Row& row : rows) {
        expected.at(std::ranges::find(TallyBench::cells, row[0].bits) - TallyBench::cells.begin()) += row[1].real();
    }
    bench.add(rows);
    CHECK(bench.harvest() == expected);
    CHECK(bench.harvest() == std::array<double, 4>{});
}

TEST_CASE("A deposit is good to 1e-3 down to 1e-12, and unbiased below that") {
    TallyBench bench{probe_source({})};
    for (const double amount : {1.0, 0x1.01p-17, 1e-9, 1e-12}) {
        bench.add({{TallyBench::cells[0], amount, 0.5}});
        CHECK_THAT(bench.harvest()[0], WithinRel(amount, 1e-3));
    }
    constexpr int count = 100000;
    std::vector<Row> rows(count);
    for (int index = 0; index < count; ++index) {
        rows[index] = {TallyBench::cells[0], 1e-16, (index + 0.5) / count};
    }
    bench.add(rows);
    CHECK_THAT(bench.harvest()[0], WithinRel(1e-16 * count, 1e-3));
}

TEST_CASE("A tally holds sums up to 2^37") {
    TallyBench bench{probe_source({})};
    const std::uint32_t cell = TallyBench::cells[3];
    bench.buffers.words.write(std::array{(1U << 31) - 2}, sizeof(kernel::Word) * (2 * TallyBench::layout.cells + cell));
    bench.add({{cell, 48.0, 0.0}, {cell, 48.0, 0.0}});
    CHECK(bench.harvest()[3] == 0x1p37 - 32);
}
