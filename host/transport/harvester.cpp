#include "harvester.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "sizes.hpp"

namespace mcxcl {

using kernel::Word;

namespace {

constexpr std::size_t runs_per_task = 256;
constexpr std::uint64_t least_batch_words = 1U << 16;
constexpr std::uint64_t least_released_bytes = 32 * mebibyte;

constexpr std::size_t record_words(std::size_t values) {
    return 1 + 3 * values;
}

/// Whether any tier of the cells from `first` to `end` may hold something.
bool any_marked(const std::vector<std::uint8_t>& marks, const kernel::TallyLayout& layout, std::uint64_t first,
                std::uint64_t end) {
    return std::ranges::any_of(std::array<std::uint64_t, 3>{0, 1, 2}, [&](std::uint64_t tier) {
        const auto word = [&](std::uint64_t cell) { return (tier * layout.cells + cell) * layout.cell_values; };
        const auto* stop = marks.data() + divide_up(word(end), kernel::MARKED_WORDS);
        return std::find(marks.data() + word(first) / kernel::MARKED_WORDS, stop, 1) != stop;
    });
}

}  // namespace

TallyBuffers::TallyBuffers(Context& context, std::uint64_t word_count, std::uint64_t hot_sum_count)
    : words(context, "the tallies", word_count, sizeof(Word)),
      marks(context, "the tallies' marks", divide_up(word_count, kernel::MARKED_WORDS)),
      hot_sums(context, "the hot tallies", hot_sum_count, sizeof(kernel::Sum)) {}

Harvester::Harvester(Context& context, const Program& program, const FieldShape& shape, TallyBuffers& tally,
                     Arena& arena)
    : kernel_(context, program, "harvest"),
      fold_(context, program, "fold_hot_copies"),
      group_size_(std::min<std::uint64_t>({32, kernel_.max_group_size(), fold_.max_group_size()})),
      shape_(shape),
      tally_(tally),
      arena_(arena) {
    // Some drivers finish compiling at the first launch, which should not count as transport.
    launch({}, {}, 0, 0);
    fold({});
}

void Harvester::fold(const kernel::TallyLayout& layout) {
    const auto groups = std::clamp<std::uint64_t>(divide_up(layout.hot_cells, group_size_), 1, 2000);
    fold_.launch({groups * group_size_, group_size_}, tally_.words, tally_.marks, tally_.hot_sums, layout);
}

void Harvester::launch(const kernel::Window& window, const kernel::TallyLayout& layout, Word first, Word end) {
    const auto groups = std::max<std::uint64_t>(1, divide_up(end - first, group_size_));
    kernel_.launch({groups * group_size_, group_size_}, tally_.words, tally_.marks, layout, window, first, end,
                   arena_.buffer());
}

void Harvester::harvest(const kernel::Window& window, const kernel::TallyLayout& layout, Field& field, Workers& workers,
                        bool release) {
    const std::uint64_t row_values = std::uint64_t{layout.cell_values} * window.size.x;
    const std::uint64_t layers = layout.cells / window.voxels;
    const std::uint64_t runs = divide_up(row_values, kernel::HARVEST_RUN) * window.size.y * window.size.z * layers;
    // Small tallies go through a small part of the arena, which keeps the rest of it out of the host's memory.
    const auto batch_words = std::min(arena_.capacity_words(), std::max(least_batch_words, tally_.words.bytes() / 32));
    const auto batch = batch_words / record_words(std::min<std::uint64_t>(row_values, kernel::HARVEST_RUN));
    fold(layout);
    std::vector<std::uint8_t> marks(tally_.marks.bytes());
    tally_.marks.read(marks);
    if (release) {
        tally_.hot_sums.release_zeros(0, tally_.hot_sums.bytes());
    }
    // The first cell of the plane of bricks that holds a run.
    const auto plane_of = [&](Word run) {
        const auto part = kernel::harvest_run(window, layout.cell_values, run);
        return std::uint64_t{part.layer} * window.voxels + std::uint64_t{part.z + 1} / 2 * window.plane;
    };
    std::uint64_t released = 0;
    for (std::uint64_t first = 0; first < runs; first += batch) {
        const auto end = std::min(first + batch, runs);
        const std::uint64_t last_plane = plane_of(end - 1);
        if (!any_marked(marks, layout, plane_of(first), last_plane + window.plane)) {
            continue;
        }
        launch(window, layout, first, end);
        arena_.drain([&](std::span<const Word> records) { merge(records, window, field, workers); });
        if (release && tally_.words.bytes() > least_released_bytes) {
            release_cells(layout, std::exchange(released, last_plane), last_plane);
        }
    }
    tally_.marks.clear();
}

std::uint64_t Harvester::marked_values(const kernel::TallyLayout& layout) const {
    const auto tier = std::uint64_t{layout.cells} * layout.cell_values / kernel::MARKED_WORDS;
    std::vector<std::uint8_t> marks(2 * tier);
    tally_.marks.read(marks);
    std::uint64_t marked = 0;
    for (std::uint64_t mark = 0; mark < tier; ++mark) {
        marked += marks[mark] | marks[tier + mark];
    }
    return marked * kernel::MARKED_WORDS;
}

void Harvester::release_cells(const kernel::TallyLayout& layout, std::uint64_t first, std::uint64_t end) {
    const std::uint64_t cell_bytes = layout.cell_values * sizeof(Word);
    for (std::uint64_t tier = 0; tier < 3; ++tier) {
        tally_.words.release_zeros((tier * layout.cells + first) * cell_bytes, (end - first) * cell_bytes);
    }
}

void Harvester::merge(std::span<const Word> records, const kernel::Window& window, Field& field,
                      Workers& workers) const {
    std::vector<const Word*> starts;
    for (std::size_t start = 0; start < records.size();) {
        starts.push_back(&records[start]);
        start += record_words(kernel::harvest_run(window, shape_.patterns * shape_.parts, records[start]).count);
    }
    workers.for_pieces(starts.size(), runs_per_task, [&](std::size_t first, std::size_t end) {
        for (auto run = first; run < end; ++run) {
            merge_run(starts[run], window, field);
        }
    });
}

void Harvester::merge_run(const Word* record, const kernel::Window& window, Field& field) const {
    const auto run = kernel::harvest_run(window, shape_.patterns * shape_.parts, *record++);
    // The device keeps the parts of a complex value together, and the field in two halves.
    const Word count = run.count / shape_.parts;
    std::array<WideInteger, kernel::HARVEST_RUN> sums;
    const Word* fine = record + run.count;
    const Word* carry = fine + run.count;
    for (std::size_t part = 0; part < shape_.parts; ++part) {
        for (std::size_t value = 0, word = part; value < count; ++value, word += shape_.parts) {
            const auto coarse = static_cast<std::int64_t>(record[word] | std::uint64_t{carry[word]} << 32);
            WideInteger sum = WideInteger::shifted(coarse, kernel::COARSE_EXPONENT - kernel::FINE_EXPONENT);
            sum += {fine[word], 0};
            sums[part * count + value] = sum;
        }
    }
    const std::uint64_t slab = run.layer / window.size.gate;
    const std::uint64_t layer = slab * shape_.gates + window.origin.gate + run.layer % window.size.gate;
    const std::uint64_t row =
        (layer * shape_.size[2] + window.origin.z + run.z) * shape_.size[1] + window.origin.y + run.y;
    const std::uint64_t cell = row * shape_.size[0] + window.origin.x;
    for (std::size_t part = 0; part < shape_.parts; ++part) {
        field.add(part * (field.cell_count() / 2) + cell * shape_.patterns + run.first / shape_.parts,
                  std::span(sums).subspan(part * count, count));
    }
}

}  // namespace mcxcl
