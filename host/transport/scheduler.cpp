#include "scheduler.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstring>
#include <utility>

#include "host_memory.hpp"
#include "sizes.hpp"

namespace mcxcl {

using kernel::Place;
using kernel::Word;

namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// The voxel nearest to the first source, in the first gate that it can light.
Place source_place(const DeviceScene& tables) {
    const auto& position = tables.emitters.front().position;
    const auto voxel = [](float coordinate, int size) {
        return static_cast<int>(std::clamp(coordinate, 0.0F, static_cast<float>(size - 1)));
    };
    const Place& grid = tables.job.grid;
    return {voxel(position[0], grid.x), voxel(position[1], grid.y), voxel(position[2], grid.z),
            std::clamp(tables.job.first_gate, 0, grid.gate - 1)};
}

/// Where the hot cells start, so that they lie about the source, in the window's first gate.
Word first_hot_cell(const kernel::Job& job, Place source) {
    const kernel::Window& window = job.window;
    const Word z = std::clamp(source.z - window.origin.z, 0, window.size.z - 1) + 1;
    const Word y = std::clamp(source.y - window.origin.y, 0, window.size.y - 1) + 1;
    const std::int64_t centred = std::int64_t{kernel::voxel_index(window, 0, y, z)} - job.tally.hot_cells / 2;
    return std::clamp<std::int64_t>(centred, 0, job.tally.cells - job.tally.hot_cells) / kernel::BRICK * kernel::BRICK;
}

/// A tally holds 2^37. The rest is room for one launch, and for legs that have not ended.
constexpr std::uint64_t most_deposited = 1ULL << (35 - kernel::DEPOSITED_EXPONENT);

}  // namespace

Scheduler::Scheduler(const Device& device, Engine& engine, const Scene& scene, const DeviceScene& tables,
                     const Layout& layout, const Tuning& tuning)
    : engine_(engine),
      scene_(scene),
      tables_(tables),
      layout_(layout),
      parking_(layout.window.size, tables.job.grid, tables.slot_bytes() / sizeof(Word)),
      faults_(scene, layout.chunked()),
      length_(tuning.launch_seconds, engine.empty_launch_seconds()),
      job_(tables.job),
      most_parked_bytes_(layout.chunked() ? available_host_memory() / 8 : 0),
      prepares_field_(!device.is_cpu && !layout.chunked() && scene.recording.volume),
      detections_(scene, tables.job.columns, result_, workers_) {
    choose_rhythm(job_, scene, layout);
    job_.workers = layout.plan.active_threads;
    job_.chunked = layout.chunked();
    job_.tally = layout.tally;
    job_.energy_copies = layout.energy_copies;
    job_.window = layout.window;
    engine_.load_tables(tables);
    show_window(window_around(source_place(tables), job_.window.size, job_.grid));
}

Result Scheduler::run(PhotonRange range, const Observer& observer) {
    const auto start = Clock::now();
    observer_ = observer;
    waves_ = 0;
    const bool has_slab_weights = is_replay_sum(scene_.recording.quantity) || !scene_.recording.adjoint.empty();
    result_ = {.weight_unit = tables_.weight_unit,
               .field_unit = tables_.field_unit,
               .slab_weights = std::vector<ExactSum>(has_slab_weights ? field_shape(scene_).slabs() : 0),
               .field = Field(scene_.recording.volume ? field_shape(scene_).cell_count() : 0),
               .detectors = DetectorTallies(scene_),
               .detections = {.columns = scene_.detects() ? detection_columns(scene_) : 0},
               .trajectories = {.columns = trajectory_columns}};
    // A segment's photons are numbered in 32 bits, and one work-item's share of them cannot overflow its ledger.
    const auto longest = std::min<std::uint64_t>(layout_.stored_photons > 0 ? layout_.stored_photons : 1U << 30,
                                                 std::uint64_t{job_.workers} << 24);
    while (result_.photons < range.count && !stop_wanted()) {
        run_segment({range.first + result_.photons, std::min(longest, range.count - result_.photons)});
    }
    harvest(true);
    statistics_.seconds += seconds_since(start);
    return std::move(result_);
}

/// Runs the segment's photons to their end, or only the first of them if their rows pile up or a stop is wanted.
void Scheduler::run_segment(PhotonRange segment) {
    job_.first_photon = segment.first;
    segment_photons_ = segment.count;
    handed_out_ = ended_ = 0;
    if (scene_.replay && scene_.replay->stored) {
        load_stored_photons(*scene_.replay->stored, segment);
    }
    collector_.emplace(scene_, tables_, segment.first, result_, parking_, detections_);
    const Place home = window_around(source_place(tables_), job_.window.size, job_.grid);
    while (handed_out_ < segment_photons_ || parking_.bytes() > 0) {
        const bool launching = handed_out_ < segment_photons_ && parking_.bytes() <= parking_limit() / 4;
        show_window(launching ? home : parking_.busiest_window());
        resume_waiting();
        if (launching) {
            launch_new();
        }
        // Photons in flight hold indices into this window, so all must end or leave it before the next.
        job_.tickets = job_.first_ticket = 0;
        while (in_flight_) {
            launch(length_.passes());
        }
        collect();
    }
    deliver(detections_.release_all(segment.first));
    engine_.collect_ledger(job_, result_);
    result_.photons += segment_photons_;
    collector_->prune_trajectories();
}

void Scheduler::load_stored_photons(const StoredPhotons& stored, PhotonRange segment) {
    // In pieces, so that the memory they pass through is used again.
    constexpr std::uint64_t piece = 1U << 16;
    for (std::uint64_t done = 0; done < segment.count; done += piece) {
        const auto count = std::min(piece, segment.count - done);
        const auto fill = [&](std::span<std::byte> bytes) {
            auto* photons = reinterpret_cast<kernel::StoredPhoton*>(bytes.data());
            workers_.for_pieces(count, piece / 8, [&](std::size_t first, std::size_t end) {
                for (auto index = first; index < end; ++index) {
                    photons[index] = tables_.stored_photon(stored, segment.first + done + index);
                }
            });
        };
        engine_.stored_photons().overwrite(count * sizeof(kernel::StoredPhoton), fill,
                                           done * sizeof(kernel::StoredPhoton));
    }
}

void Scheduler::show_window(Place origin) {
    Place& shown = job_.window.origin;
    const bool first = statistics_.chunk_loads == 0;
    if (!first && std::memcmp(&origin, &shown, sizeof origin) == 0) {
        return;
    }
    if (!first) {
        harvest(false);
    }
    shown = origin;
    job_.tally.hot_first = first_hot_cell(job_, source_place(tables_));
    engine_.load_voxels(scene_, job_.window);
    ++statistics_.chunk_loads;
}

void Scheduler::resume_waiting() {
    const auto called = parking_.call_up(job_.window.origin);
    job_.resuming = 1;
    job_.tickets_per_claim = 1;
    for (std::span rest(called); !rest.empty();) {
        const auto batch = rest.first(std::min<std::size_t>(rest.size(), layout_.inbox_photons));
        rest = rest.subspan(batch.size());
        engine_.inbox().overwrite(batch.size() * tables_.slot_bytes(),
                                  [&](std::span<std::byte> slots) { parking_.release(batch, slots); });
        job_.tickets = batch.size();
        for (job_.first_ticket = 0; job_.first_ticket < job_.tickets;) {
            // Short launches, so that work-items do not idle long after the inbox has run out.
            launch(divide_up(length_.passes(), 16));
        }
    }
}

void Scheduler::launch_new() {
    ++waves_;
    job_.resuming = 0;
    job_.tickets_per_claim = layout_.lanes;
    job_.first_ticket = handed_out_;
    job_.tickets = segment_photons_;
    while (handed_out_ < segment_photons_ && parking_.bytes() < parking_limit()) {
        launch(length_.passes());
        if (detections_.waiting_rows() >= layout_.segment_rows || stop_wanted()) {
            segment_photons_ = handed_out_;
        }
    }
}

/// The bytes of parked photons at which launching new ones pauses. More of them mean fewer changes of window, so once
/// a first wave has shown how far the light spreads, they may borrow from what the field has not needed.
std::uint64_t Scheduler::parking_limit() const {
    const auto whole = layout_.plan.host_bytes;
    const auto unused = waves_ > 1 ? whole - std::min(whole, result_.field.allocated_bytes()) : 0;
    return std::max(4 * mebibyte, std::min(whole / 8 + unused / 2, most_parked_bytes_));
}

bool Scheduler::stop_wanted() const {
    return observer_.stop && observer_.stop();
}

void Scheduler::collect() {
    statistics_.parked_photons += collector_->take(records_);
    records_.clear();
    deliver(detections_.release(job_.first_photon, ended_));
}

void Scheduler::deliver(PhotonTable rows) {
    if (!observer_.detections) {
        result_.detections.append(std::move(rows));
    } else if (rows.rows() > 0) {
        observer_.detections(rows);
    }
}

void Scheduler::harvest(bool last) {
    engine_.harvester().harvest(job_.window, job_.tally, result_.field, workers_, last);
    deposited_ = 0;
}

void Scheduler::follow_photons(const kernel::Status& status) {
    job_.first_ticket += std::min(status.tickets_taken, job_.tickets - job_.first_ticket);
    handed_out_ = job_.resuming != 0 ? handed_out_ : std::max(handed_out_, job_.first_ticket);
    faults_.check(status, handed_out_);
    in_flight_ = status.busy_workers > 0;
    if (!layout_.chunked()) {
        ended_ = std::min(handed_out_, ~status.oldest_photon_inverted);
    }
}

void Scheduler::tend_tallies(const kernel::Status& status) {
    if (prepares_field_ && std::has_single_bit(statistics_.launches)) {
        result_.field.prepare(engine_.harvester().marked_values(job_.tally));
    }
    deposited_ += status.deposited;
    if (deposited_ > most_deposited) {
        harvest(false);
    }
}

void Scheduler::launch(std::uint32_t passes) {
    const auto start = Clock::now();
    job_.passes = passes;
    job_.traced_photons = collector_->traced_photons();
    job_.lit_emitters = faults_.lit_emitters();
    engine_.launch(job_);
    ++statistics_.launches;
    collect();
    const kernel::Status status = engine_.wait();
    const double seconds = seconds_since(start);
    follow_photons(status);
    engine_.arena().drain_into(records_);
    length_.observe(passes, seconds, layout_.chunked() ? 0 : std::span(records_).size_bytes(),
                    job_.first_ticket < job_.tickets && status.blocked_workers == 0);
    tend_tallies(status);
    if (observer_.progress) {
        observer_.progress(result_.photons + handed_out_);
    }
}

}  // namespace mcxcl
