// Fills an array of any size on the device, chunk by chunk, and verifies every element on the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "element.hpp"
#include "workload.hpp"

namespace mcxcl {

struct FillJob {
    std::uint64_t count = 0;
    Element value = 1.0;
    bool iota = false;  ///< element i is i in the value's type: integers wrap, and floats round to nearest
};

struct FillReport {
    std::uint64_t chunks = 0;
    double seconds = 0;  ///< of filling, transfer, checking and the sink
};

/// Bytes per second into one buffer, with no transfer.
struct FillRates {
    std::uint64_t bytes = 0;
    double kernel = 0;
    double driver = 0;  ///< clEnqueueFillBuffer, with the size of pattern at which it is fastest
};

/// The chunk's shape is in elements.
WorkloadPlan plan_fill(const Context& context, const FillJob& job);

/// Gives `sink` the verified bytes in order. Throws WrongResult, naming an element that is wrong.
FillReport fill(Context& context, const FillJob& job, const std::function<void(std::span<const std::byte>)>& sink = {});

/// Times the job's kernel against the driver's own fill, on as much of the array as one buffer holds.
FillRates measure_fill_rates(Context& context, const FillJob& job);

}  // namespace mcxcl
