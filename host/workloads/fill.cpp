#include "fill.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <deque>
#include <limits>

#include "download.hpp"
#include "fill_check.hpp"
#include "host_memory.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

using Clock = std::chrono::steady_clock;

/// The kernel stores this much at a time, so chunks are whole numbers of such vectors.
constexpr std::uint64_t vector_bytes = 16;
constexpr std::uint64_t most_kernel_vectors = std::uint64_t{1} << 30;
constexpr std::uint64_t most_iota_elements = std::uint64_t{1} << 53;

/// The device fills one chunk while the one before it is fetched and checked.
constexpr std::size_t chunks_in_flight = 2;

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

std::uint64_t array_bytes(const FillJob& job) {
    if (job.iota && job.count > most_iota_elements) {
        throw InputError("--iota: {} elements are more than the 2^53 that a double can count", job.count);
    }
    return checked_product({job.count, element_bytes(job.value)});
}

ChunkPlan plan_vectors(const Context& context, std::uint64_t bytes, std::size_t buffers, std::uint64_t most_vectors) {
    return plan_chunks(context.limits(), {.axes = {Axis{divide_up(bytes, vector_bytes)}},
                                          .buffers = std::vector(buffers, ChunkBuffer{vector_bytes, 1, most_vectors})});
}

ChunkPlan plan_stream(const Context& context, std::uint64_t bytes) {
    // Larger chunks would only be slower: on a CPU they leave the cache, and on a GPU less of the work overlaps.
    const auto most_bytes = (context.device().is_cpu ? 8 : 64) * mebibyte;
    const auto whole = plan_vectors(context, bytes, 1, most_bytes / vector_bytes);
    return whole.chunks <= 1 ? whole : plan_vectors(context, bytes, chunks_in_flight, most_bytes / vector_bytes);
}

class FillKernel {
public:
    FillKernel(Context& context, const FillJob& job)
        : context_(context), job_(job), kernel_(context, source(), job.iota ? "fill_iota" : "fill_value") {}

    /// Queues the filling of `buffer` with `bytes` of the array, from byte `first` on.
    void launch(const Buffer& buffer, std::uint64_t first, std::uint64_t bytes) {
        constexpr std::uint64_t vectors_per_item = 4;
        const auto range = share_range(context_, kernel_, divide_up(bytes, vector_bytes), vectors_per_item);
        if (job_.iota) {
            const auto type = static_cast<std::uint32_t>(job_.value.index());
            kernel_.launch(range.size, buffer, range.count, range.slab, type, first / vector_bytes);
        } else {
            kernel_.launch(range.size, buffer, range.count, range.slab, pattern());
        }
    }

    [[nodiscard]] std::array<std::byte, vector_bytes> pattern() const {
        std::array<std::byte, vector_bytes> bytes{};
        for (std::size_t offset = 0; offset < vector_bytes; offset += element_bytes(job_.value)) {
            std::visit([&](auto value) { std::memcpy(&bytes.at(offset), &value, sizeof value); }, job_.value);
        }
        return bytes;
    }

private:
    static ProgramSource source() {
        ProgramSource result{.files = {"workloads/share.cl", "workloads/fill.cl"}};
        for (const auto& type : element_types) {
            result.switches.emplace(type.kernel_switch, type.one.index());
        }
        return result;
    }

    const Context& context_;
    const FillJob& job_;
    Kernel kernel_;
};

/// Gives `use` the array's bytes from `first` to `end`, one chunk at a time.
void stream_chunks(Context& context, FillKernel& kernel, std::uint64_t first, std::uint64_t end,
                   const std::function<void(std::span<const std::byte>)>& use) {
    const auto plan = plan_stream(context, end - first);
    std::vector<Buffer> buffers;
    while (buffers.size() < std::min<std::uint64_t>(plan.chunks, chunks_in_flight)) {
        buffers.emplace_back(context, "a chunk of the array", plan.largest_buffer_bytes);
    }
    std::deque<Download> downloads;
    for (std::uint64_t launched = 0; launched < plan.chunks || !downloads.empty(); downloads.pop_front()) {
        for (; launched < plan.chunks && downloads.size() < buffers.size(); ++launched) {
            const auto& buffer = buffers[launched % buffers.size()];
            const auto start = first + launched * buffer.bytes();
            const auto bytes = std::min(buffer.bytes(), end - start);
            kernel.launch(buffer, start, bytes);
            downloads.emplace_back(buffer, bytes);
        }
        use(downloads.front().wait());
    }
}

/// The best rate of several rounds, each of enough fills to outlast the cost of starting one.
double best_rate(Context& context, std::uint64_t bytes, const std::function<void()>& enqueue) {
    constexpr int rounds = 5;
    const auto repeats = std::clamp<std::uint64_t>((context.device().is_cpu ? 1 : 16) * gibibyte / bytes, 1, 64);
    double seconds = std::numeric_limits<double>::infinity();
    for (int round = 0; round < rounds; ++round) {
        const auto start = Clock::now();
        for (std::uint64_t repeat = 0; repeat < repeats; ++repeat) {
            enqueue();
        }
        context.finish();
        seconds = std::min(seconds, seconds_since(start));
    }
    return static_cast<double>(bytes * repeats) / seconds;
}

}  // namespace

WorkloadPlan plan_fill(const Context& context, const FillJob& job) {
    auto chunk = plan_stream(context, array_bytes(job));
    chunk.shape[0] = std::min(job.count, chunk.largest_buffer_bytes / element_bytes(job.value));
    // The host holds either the buffers themselves or a copy of each.
    return {chunk, chunk.device_bytes};
}

FillReport fill(Context& context, const FillJob& job, const std::function<void(std::span<const std::byte>)>& sink) {
    require_host_memory(plan_fill(context, job).host_bytes, "the chunks of the array");
    FillKernel kernel(context, job);
    FillReport report;
    const auto start = Clock::now();
    // After a refusal the work goes on from here, so the sink gets no byte twice.
    std::uint64_t done = 0;
    context.retry_smaller([&] {
        stream_chunks(context, kernel, done, array_bytes(job), [&](std::span<const std::byte> bytes) {
            check_filled(job, done / element_bytes(job.value), bytes);
            if (sink) {
                sink(bytes);
            }
            done += bytes.size();
            ++report.chunks;
        });
    });
    report.seconds = seconds_since(start);
    return report;
}

FillRates measure_fill_rates(Context& context, const FillJob& job) {
    FillKernel kernel(context, job);
    FillRates rates;
    context.retry_smaller([&] {
        Buffer buffer(context, "the array",
                      plan_vectors(context, array_bytes(job), 1, most_kernel_vectors).device_bytes);
        const auto bytes = buffer.bytes();
        rates = {bytes, best_rate(context, bytes, [&] { kernel.launch(buffer, 0, bytes); })};
        const auto pattern = kernel.pattern();
        for (const std::size_t size : {1, 4, 8, 16}) {
            const auto rate = best_rate(context, bytes, [&] { buffer.fill(std::span(pattern).first(size), bytes); });
            rates.driver = std::max(rates.driver, rate);
        }
    });
    return rates;
}

}  // namespace mcxcl
