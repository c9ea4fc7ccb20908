#include "engine.hpp"

#include <array>
#include <bit>
#include <numeric>

#include "kernel_source.hpp"

namespace mcxcl {

namespace {

template <typename Value>
Buffer table_buffer(Context& context, std::string_view purpose, const std::vector<Value>& values) {
    Buffer buffer(context, purpose, values.size(), sizeof(Value));
    if (!values.empty()) {
        buffer.write(values);
    }
    return buffer;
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
               const Tuning& tuning)
    : scene_(scene),
      layout_(layout),
      source_(transport_source(context, scene, tuning)),
      kernel_(context, source_, "transport"),
      voxels_(context, scene, layout.window),
      media_(table_buffer(context, "the media", tables.media)),
      phase_table_(table_buffer(context, "the phase function", tables.phase_table)),
      emitters_(table_buffer(context, "the sources", tables.emitters)),
      patterns_(table_buffer(context, "the source patterns", tables.patterns)),
      launch_angles_(table_buffer(context, "the launch angles", tables.launch_angles)),
      detectors_(table_buffer(context, "the detectors", tables.detectors)),
      tally_(context, "the tallies", layout.tally_words(), sizeof(kernel::Word)),
      inbox_(context, "the resumed photons", layout.inbox_photons, tables.slot_bytes()),
      status_(context, "the launch status", sizeof(kernel::Status)),
      slots_(context, "the photons in flight", layout.plan.active_threads * layout.lanes, tables.slot_bytes()),
      workers_(context, "the energy ledger", layout.plan.active_threads, sizeof(kernel::Worker)),
      pattern_sums_(context, "the patterns' ledger", layout.plan.active_threads * layout.pattern_sums,
                    sizeof(kernel::Sum)),
      arena_(context, layout.arena_bytes),
      harvester_(context, source_, field_shape(scene), tally_, arena_) {
    // Some drivers finish compiling at the first launch, which should not count as transport.
    launch({});
    wait();
}

void Engine::load_voxels(const kernel::Job& job) {
    voxels_.load(scene_, job.window);
}

void Engine::fill_inbox(std::span<const kernel::Word> slots) {
    inbox_.write(slots);
}

void Engine::launch(const kernel::Job& job) {
    status_.clear();
    const WorkSize size{layout_.plan.threads, std::gcd(layout_.group_size, std::bit_floor(kernel_.max_group_size()))};
    kernel_.launch(size, job, voxels_.labels, media_, voxels_.mua, voxels_.mus, voxels_.g, voxels_.n, voxels_.mixtures,
                   phase_table_, emitters_, patterns_, launch_angles_, detectors_, tally_, inbox_, arena_.buffer(),
                   status_, slots_, workers_, pattern_sums_);
}

kernel::Status Engine::wait() {
    std::array<kernel::Status, 1> status{};
    status_.read(status);
    return status[0];
}

void Engine::harvest(const kernel::Job& job, Field& field) {
    harvester_.harvest(job.window, job.tally, field);
}

void Engine::collect_ledger(Result& result) {
    take_all<kernel::Worker>(workers_, [&](const kernel::Worker& worker, std::size_t) {
        result.ledger.launched += {worker.ledger.launched};
        result.ledger.roulette_gains += {worker.ledger.roulette_gains};
        result.ledger.absorbed += {worker.ledger.absorbed};
        result.ledger.escaped += {worker.ledger.escaped};
        result.ledger.timed_out += {worker.ledger.timed_out};
        result.ledger.roulette_losses += {worker.ledger.roulette_losses};
    });
    result.absorbed_by_pattern.resize(layout_.pattern_sums);
    take_all<kernel::Sum>(pattern_sums_, [&](kernel::Sum sum, std::size_t index) {
        result.absorbed_by_pattern[index % layout_.pattern_sums] += {sum};
    });
}

}  // namespace mcxcl
