#include "engine.hpp"

#include <fmt/ranges.h>

#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <numeric>

namespace mcxcl {

namespace {

std::vector<Buffer> table_buffers(Context& context, const DeviceScene& tables) {
    std::vector<Buffer> buffers;
    for (const Table& table : tables.tables()) {
        buffers.emplace_back(context, table.purpose, table.bytes.size());
    }
    return buffers;
}

/// In two halves, each of which a double holds exactly.
void add_ledger_units(ExactSum& total, kernel::Sum units) {
    total += std::ldexp(static_cast<double>(units >> 32), 32 + kernel::LEDGER_EXPONENT);
    total += std::ldexp(static_cast<kernel::Word>(units), kernel::LEDGER_EXPONENT);
}

/// Calls `use` with each of a buffer's elements and its index, and clears the buffer.
template <typename Value, typename Use>
void take_all(Buffer& buffer, Use use) {
    if (buffer.bytes() == 0) {
        return;
    }
    buffer.inspect(buffer.bytes(), [&](std::span<const std::byte> bytes) {
        const auto* values = reinterpret_cast<const Value*>(bytes.data());
        for (std::size_t index = 0; index < bytes.size() / sizeof(Value); ++index) {
            use(values[index], index);
        }
    });
    buffer.clear();
}

}  // namespace

Engine::Engine(Context& context, const Scene& scene, const DeviceScene& tables, const Layout& layout,
               const ProgramSource& source)
    : kernel_(context, source, "transport"),
      work_size_{layout.plan.threads, std::gcd(layout.group_size, std::bit_floor(kernel_.max_group_size()))},
      voxels_(context, source, scene, layout.window),
      tables_(table_buffers(context, tables)),
      stored_photons_(context, "the replayed photons", layout.stored_photons, sizeof(kernel::StoredPhoton)),
      tally_(context, layout.tally_words(), layout.hot_sums()),
      inbox_(context, "the resumed photons", layout.inbox_photons, tables.slot_bytes()),
      status_(context, "the launch status", sizeof(kernel::Status)),
      slots_(context, "the photons in flight", layout.plan.active_threads * layout.lanes, tables.slot_bytes()),
      workers_(context, "the energy ledger", layout.plan.active_threads, sizeof(kernel::Worker)),
      energies_(context, "the sums of energies", std::uint64_t{layout.energy_copies} * tables.job.energy_columns,
                sizeof(kernel::Sum)),
      arena_(context, layout.arena_bytes),
      harvester_(context, source, field_shape(scene), tally_, arena_) {
    // Some drivers finish compiling at the first launch, which should not count as transport.
    launch({});
    wait();
    const auto start = std::chrono::steady_clock::now();
    launch({});
    wait();
    empty_launch_seconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::string Engine::describe(const Context& context, const Scene& scene, const DeviceScene& tables,
                             const Layout& layout, const ProgramSource& source) {
    const FieldShape shape = field_shape(scene);
    const std::vector<std::uint64_t> sizes{shape.patterns,
                                           shape.gates,
                                           shape.slabs(),
                                           shape.parts,
                                           layout.stored_photons,
                                           layout.plan.threads,
                                           layout.group_size,
                                           layout.tally_words(),
                                           layout.hot_sums(),
                                           layout.inbox_photons,
                                           layout.plan.active_threads,
                                           tables.slot_bytes(),
                                           layout.arena_bytes,
                                           layout.energy_copies,
                                           tables.job.energy_columns};
    return fmt::format("{} {} {} {}\n{}", shape.size, layout.plan.chunk.shape, sizes, tables.table_bytes(),
                       join_source(context.kernel_directory(), source));
}

void Engine::load_tables(const DeviceScene& tables) {
    auto buffer = tables_.begin();
    for (const Table& table : tables.tables()) {
        (buffer++)->write_bytes(table.bytes);
    }
}

void Engine::load_voxels(const Scene& scene, const kernel::Window& window) {
    const std::array origin{window.origin.x, window.origin.y, window.origin.z};
    if (loaded_origin_ != origin) {
        voxels_.load(scene, window);
        loaded_origin_ = origin;
    }
}

void Engine::launch(const kernel::Job& job) {
    status_.clear();
    kernel_.launch(work_size_, job, voxels_.labels, voxels_.mua, voxels_.mus, voxels_.g, voxels_.n, voxels_.mixtures,
                   voxels_.splits, tables_, stored_photons_, tally_.words, tally_.marks, tally_.hot_sums, inbox_,
                   arena_.buffer(), status_, slots_, workers_, energies_);
}

kernel::Status Engine::wait() {
    std::array<kernel::Status, 1> status{};
    status_.read(status);
    return status[0];
}

void Engine::collect_ledger(const kernel::Job& job, Result& result) {
    result.absorbed_by_medium.resize(job.medium_count);
    take_all<kernel::Worker>(workers_, [&](const kernel::Worker& worker, std::size_t) {
        result.ledger.launched += {worker.ledger.launched};
        result.ledger.roulette_gains += {worker.ledger.roulette_gains};
        result.ledger.absorbed += {worker.ledger.absorbed};
        result.ledger.escaped += {worker.ledger.escaped};
        result.ledger.timed_out += {worker.ledger.timed_out};
        result.ledger.roulette_losses += {worker.ledger.roulette_losses};
        result.absorbed_by_medium[1] += {worker.ledger.absorbed};
    });
    collect_energies(job, result);
}

/// The kernel books nothing to medium 1, which has what the others leave of the total.
void Engine::collect_energies(const kernel::Job& job, Result& result) {
    result.absorbed_by_pattern.resize(job.pattern_count > 1 ? job.pattern_count : 0);
    const bool has_detector_emitters = job.first_detector_emitter < job.emitter_count;
    take_all<kernel::Sum>(energies_, [&](kernel::Sum sum, std::size_t index) {
        const auto column = index % job.energy_columns;
        if (column < job.medium_count) {
            result.absorbed_by_medium[column] += {sum};
            result.absorbed_by_medium[1] += {-sum};
        } else if (column - job.medium_count < result.absorbed_by_pattern.size()) {
            result.absorbed_by_pattern[column - job.medium_count] += {sum};
        } else if (has_detector_emitters && column - job.medium_count < result.slab_weights.size()) {
            add_ledger_units(result.slab_weights[column - job.medium_count], sum);
        }
    });
}

}  // namespace mcxcl
