#include "heap.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "arena.hpp"
#include "heap_lists.hpp"
#include "host_memory.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

/// The struct HeapTask of cl/workloads/heap.cl.
struct HeapTask {
    std::uint32_t group;
    std::array<std::uint32_t, 2> lengths;
    std::uint32_t waiting;
};

/// Drivers slow down, and some fail, with many more buffers than this.
constexpr std::size_t most_arenas = 4096;
constexpr std::uint64_t most_launch_groups = 32768;
constexpr std::uint64_t most_launch_bytes = 256 * mebibyte;

constexpr std::uint64_t list_bytes(std::uint64_t items) {
    return (list_header_words + items) * sizeof(std::uint32_t);
}

std::vector<std::uint64_t> divide_heap(std::uint64_t bytes, std::uint64_t buffer_bytes) {
    std::vector<std::uint64_t> arenas;
    do {
        arenas.push_back(std::min({bytes, buffer_bytes, Arena::most_bytes}) / 4 * 4);
        bytes -= arenas.back();
    } while (arenas.size() < most_arenas && std::min(bytes, buffer_bytes) >= Arena::header_bytes + list_bytes(0));
    return arenas;
}

void require_room_for_each_list(const HeapJob& job, const std::vector<std::uint64_t>& arenas) {
    const auto needed = [](std::uint64_t items) { return Arena::header_bytes + list_bytes(items); };
    for (std::uint64_t list = 0; needed(job.max_items) > arenas.front() && list < 2 * job.groups; ++list) {
        if (const auto items = list_length(list, job.max_items); needed(items) > arenas.front()) {
            throw MemoryError(
                "one request is larger than {}: for a list of {} ints, {} bytes are needed and {} bytes "
                "are available. Lower --max-items, or raise --heap-size and the device's limits",
                arenas.size() == 1 ? "the whole heap" : "any buffer of the heap", items, needed(items), arenas.front());
        }
    }
}

/// One attempt at a job, with the memory of one plan.
class HeapRun {
public:
    HeapRun(Context& context, Kernel& kernel, const HeapJob& job, const HeapPlan& plan)
        : context_(context),
          kernel_(kernel),
          job_(job),
          checker_(2 * job.groups, job.max_items),
          task_buffer_(context, "the groups' tasks", plan.chunk.shape[0], sizeof(HeapTask)),
          report_{.heap_bytes = plan.heap_bytes, .buffers = plan.arenas.size()} {
        for (const auto bytes : plan.arenas) {
            arenas_.emplace_back(context, bytes);
        }
    }

    HeapReport run() {
        while (has_work()) {
            std::size_t used = 0;
            for (; used < arenas_.size() && has_work(); ++used) {
                work_until_full(arenas_[used]);
            }
            drain(std::span(arenas_).first(used));
        }
        checker_.require_all();
        report_.items = checker_.items();
        report_.checksum = checker_.checksum();
        return report_;
    }

private:
    [[nodiscard]] bool has_work() const { return next_group_ < job_.groups || !tasks_.empty(); }

    void add_tasks() {
        constexpr std::uint32_t both_lists = 3;
        for (; next_group_ < job_.groups && tasks_.size() < task_buffer_.bytes() / sizeof(HeapTask); ++next_group_) {
            const auto length = [&](int which) { return list_length(2 * next_group_ + which, job_.max_items); };
            tasks_.push_back({static_cast<std::uint32_t>(next_group_), {length(0), length(1)}, both_lists});
        }
    }

    /// Leaves in tasks_ the groups that were refused a list.
    void work_until_full(const Arena& arena) {
        const std::uint64_t group_size = context_.device().is_cpu ? 4 : 64;
        do {
            add_tasks();
            task_buffer_.write(tasks_);
            kernel_.launch(choose_work_size(context_, kernel_, tasks_.size(), group_size), arena.buffer(), task_buffer_,
                           static_cast<std::uint32_t>(tasks_.size()));
            task_buffer_.read(tasks_);
            std::erase_if(tasks_, [](const HeapTask& task) { return task.waiting == 0; });
        } while (tasks_.empty() && has_work());
    }

    void drain(std::span<Arena> arenas) {
        std::uint64_t drained_words = 0;
        for (auto& arena : arenas) {
            report_.null_returns += arena.drain([&](std::span<const std::uint32_t> words) {
                checker_.check(words);
                drained_words += words.size();
            });
        }
        if (drained_words == 0) {
            throw WrongResult("heap: the device allocated nothing from an empty heap");
        }
        ++report_.drains;
    }

    const Context& context_;
    Kernel& kernel_;
    const HeapJob& job_;
    ListChecker checker_;
    Buffer task_buffer_;
    std::vector<Arena> arenas_;
    std::vector<HeapTask> tasks_;
    std::uint64_t next_group_ = 0;
    HeapReport report_;
};

}  // namespace

HeapPlan plan_heap(const Context& context, const HeapJob& job) {
    const auto limits = context.limits();
    const auto task_room =
        std::clamp<std::uint64_t>(limits.total_bytes / 32, sizeof(HeapTask), most_launch_groups * sizeof(HeapTask));
    const auto safe_bytes = limits.total_bytes - std::min(limits.total_bytes, task_room);
    HeapPlan plan;
    plan.arenas = divide_heap(std::min(job.heap_bytes, safe_bytes), limits.buffer_bytes);
    plan.heap_bytes = std::accumulate(plan.arenas.begin(), plan.arenas.end(), std::uint64_t{0});
    require_room_for_each_list(job, plan.arenas);

    // A launch has little more than it takes to fill an arena, or a small heap would refuse each group many times.
    const auto mean_group_bytes = list_bytes(job.max_items) + list_bytes(0);
    const auto launch_bytes = std::min(plan.arenas.front() + plan.arenas.front() / 4, most_launch_bytes);
    const auto launch_groups = std::min(launch_bytes / mean_group_bytes + 1, most_launch_groups);
    plan.chunk = plan_chunks(limits, {.axes = {Axis{job.groups}},
                                      .buffers = {ChunkBuffer{sizeof(HeapTask), 1, launch_groups}},
                                      .fixed_buffers = plan.arenas});

    const auto held_bytes = context.device().shares_host_memory ? plan.heap_bytes : plan.arenas.front();
    const auto filled_bytes =
        2 * std::min(job.groups, held_bytes / list_bytes(job.max_items) + 1) * list_bytes(job.max_items);
    plan.host_bytes = std::min(held_bytes, filled_bytes) + plan.chunk.shape[0] * sizeof(HeapTask) + job.groups / 4;
    return plan;
}

HeapReport exercise_heap(Context& context, const HeapJob& job) {
    require_host_memory(plan_heap(context, job).host_bytes, "the drained lists");
    Kernel kernel(context, {{{"LIST_HEADER_WORDS", list_header_words}}, {"arena.cl", "workloads/heap.cl"}},
                  "fill_lists");
    HeapReport report;
    context.retry_smaller([&] { report = HeapRun(context, kernel, job, plan_heap(context, job)).run(); });
    return report;
}

}  // namespace mcxcl
