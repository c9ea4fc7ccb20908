#include "engine.hpp"

#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <numeric>

namespace mcxcl {

namespace {

std::vector<Buffer> table_buffers(Context& context, const std::vector<std::uint64_t>& sizes) {
    std::vector<Buffer> buffers;
    buffers.reserve(sizes.size());
    for (const auto bytes : sizes) {
        buffers.emplace_back(context, "a table of the scene", bytes);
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

EngineSizes::EngineSizes(const Scene& scene, const DeviceScene& tables, const Layout& layout)
    : field(field_shape(scene)),
      window(layout.plan.chunk.shape),
      table_bytes(tables.table_bytes()),
      threads(layout.plan.threads),
      group_size(layout.group_size),
      workers(layout.plan.active_threads),
      lanes(layout.lanes),
      voxels(layout.window.voxels),
      summary_labels(layout.summary_labels),
      tally_words(layout.tally_words()),
      hot_sums(layout.hot_sums()),
      energy_sums(std::uint64_t{layout.energy_copies} * tables.job.energy_columns),
      slot_bytes(tables.slot_bytes()),
      inbox_photons(layout.inbox_photons),
      stored_photons(layout.stored_photons),
      arena_bytes(layout.arena_bytes) {}

Engine::Engine(Context& context, const Program& program, const EngineSizes& sizes)
    : sizes_(sizes),
      program_text_(program.text()),
      kernel_(context, program, "transport"),
      work_size_{sizes.threads, std::gcd(sizes.group_size, std::bit_floor(kernel_.max_group_size()))},
      voxels_(context, program, sizes.voxels, sizes.summary_labels),
      tables_(table_buffers(context, sizes.table_bytes)),
      stored_photons_(context, "the replayed photons", sizes.stored_photons, sizeof(kernel::StoredPhoton)),
      tally_(context, sizes.tally_words, sizes.hot_sums),
      inbox_(context, "the resumed photons", sizes.inbox_photons, sizes.slot_bytes),
      status_(context, "the launch status", sizeof(kernel::Status)),
      slots_(context, "the photons in flight", sizes.workers * sizes.lanes, sizes.slot_bytes),
      workers_(context, "the energy ledger", sizes.workers, sizeof(kernel::Worker)),
      energies_(context, "the sums of energies", sizes.energy_sums, sizeof(kernel::Sum)),
      arena_(context, sizes.arena_bytes),
      harvester_(context, program, sizes.field, tally_, arena_) {
    // Some drivers finish compiling at the first launch, which should not count as transport.
    launch({});
    wait();
    const auto start = std::chrono::steady_clock::now();
    launch({});
    wait();
    empty_launch_seconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void Engine::load_tables(const DeviceScene& tables) {
    auto buffer = tables_.begin();
    for (const auto bytes : tables.tables()) {
        (buffer++)->write_bytes(bytes);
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
    kernel_.launch(work_size_, job, voxels_.labels, voxels_.label_summary, voxels_.mua, voxels_.mus, voxels_.g,
                   voxels_.n, voxels_.mixtures, voxels_.splits, tables_, stored_photons_, tally_.words, tally_.marks,
                   tally_.hot_sums, inbox_, arena_.buffer(), status_, slots_, workers_, energies_);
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
