// Moves a window's tallies from the device into the host's field, leaving zeros behind.
#pragma once

#include "arena.hpp"
#include "field.hpp"
#include "program.hpp"
#include "shared.h"
#include "workers.hpp"

namespace mcxcl {

/// The buffers of cl/tally/tally.cl.
struct TallyBuffers {
    TallyBuffers(Context& context, std::uint64_t word_count, std::uint64_t hot_sum_count);

    Buffer words, marks, hot_sums;
};

class Harvester {
public:
    /// The arena must be empty whenever this is used.
    Harvester(Context& context, const Program& program, const FieldShape& shape, TallyBuffers& tally, Arena& arena);

    /// With `release`, a CPU gives back the memory of large tallies as the field takes them over.
    void harvest(const kernel::Window& window, const kernel::TallyLayout& layout, Field& field, Workers& workers,
                 bool release);
    /// Roughly how many values the next harvest will bring.
    [[nodiscard]] std::uint64_t marked_values(const kernel::TallyLayout& layout) const;

private:
    void launch(const kernel::Window& window, const kernel::TallyLayout& layout, kernel::Word first, kernel::Word end);
    void fold(const kernel::TallyLayout& layout);
    void release_cells(const kernel::TallyLayout& layout, std::uint64_t first, std::uint64_t end);
    void merge(std::span<const kernel::Word> records, const kernel::Window& window, Field& field,
               Workers& workers) const;
    void merge_run(const kernel::Word* record, const kernel::Window& window, Field& field) const;

    Kernel kernel_;
    Kernel fold_;
    std::uint64_t group_size_;
    FieldShape shape_;
    TallyBuffers& tally_;
    Arena& arena_;
};

}  // namespace mcxcl
