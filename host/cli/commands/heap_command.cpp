#include <cxxopts.hpp>

#include "command.hpp"
#include "flag_values.hpp"
#include "heap.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

HeapJob read_heap_job(const cxxopts::ParseResult& flags) {
    const auto& size = flags["heap-size"].as<std::string>();
    return {parse_count("--groups", flags["groups"].as<std::string>(), 1, HeapJob::most_groups),
            parse_count("--max-items", flags["max-items"].as<std::string>(), 0, HeapJob::most_items),
            lower_case(size) == "max" ? UINT64_MAX : parse_size("--heap-size", size)};
}

void print_heap_report(const HeapJob& job, const HeapReport& report, bool as_json) {
    if (as_json) {
        fmt::print(R"({{"format_version": 1, "groups": {}, "items": {}, "null_returns": {}, "checksum": {}, )"
                   R"("drains": {}, "heap_bytes": {}, "buffers": {}}})"
                   "\n",
                   job.groups, report.items, report.null_returns, report.checksum, report.drains, report.heap_bytes,
                   report.buffers);
        return;
    }
    fmt::print("filled and verified {} lists with {} items\n", 2 * job.groups, report.items);
    fmt::print("heap:         {} in {} buffer{}\n", readable_bytes(report.heap_bytes), report.buffers,
               report.buffers == 1 ? "" : "s");
    fmt::print("drains:       {}\nnull returns: {}\nchecksum:     {}\n", report.drains, report.null_returns,
               report.checksum);
}

void add_heap_flags(cxxopts::Options& options) {
    const HeapJob defaults;
    auto add = options.add_options();
    add("groups", "Work-groups, each with two lists", text_value(std::to_string(defaults.groups)), "N");
    add("max-items", "The most ints in a list", text_value(std::to_string(defaults.max_items)), "N");
    add("heap-size", "A size, or max for the most that is safe", text_value(readable_bytes(defaults.heap_bytes)),
        "SIZE");
    add("json", "Print the result as JSON");
    add_device_flags(options);
}

int run_heap(const cxxopts::ParseResult& flags) {
    const auto job = read_heap_job(flags);
    Context context(read_device_flags(flags));
    const auto plan = plan_heap(context, job);
    if (flags.count("heap-size") > 0 && job.heap_bytes != UINT64_MAX && job.heap_bytes - plan.heap_bytes > kibibyte) {
        fmt::print(stderr, "note: --heap-size {} is more than is safe on this device; using {}\n",
                   readable_bytes(job.heap_bytes), readable_bytes(plan.heap_bytes));
    }
    if (!stops_at_plan(flags, context, plan)) {
        print_heap_report(job, exercise_heap(context, job), flags["json"].as<bool>());
    }
    return 0;
}

}  // namespace

const Command heap_command{"heap", "Allocate lists inside a kernel from a heap of any size, and verify them",
                           add_heap_flags, run_heap};

}  // namespace mcxcl
