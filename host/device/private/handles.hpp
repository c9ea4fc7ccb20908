// What the layer's public classes hide.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "buffer.hpp"
#include "context.hpp"
#include "driver.hpp"
#include "staging.hpp"
#include "zero_pages.hpp"

namespace mcxcl {

struct Context::Handles {
    DeviceOptions options;
    Device device;
    std::filesystem::path kernel_directory;

    cl::Device driver_device;
    cl::Context context;
    cl::CommandQueue queue;
    cl::CommandQueue transfer_queue;              ///< opened by the first Download that needs it
    std::map<std::string, cl::Program> programs;  ///< by source text
    StagingPool staging;

    MemoryLimits budget;
    std::uint64_t used_bytes = 0;
    std::uint64_t peak_bytes = 0;  ///< since the last refusal, counting a buffer that was itself refused

    [[nodiscard]] cl::CommandQueue open_queue() const;
};

/// Holds its bytes of the context's budget for as long as it lives.
struct Buffer::Handles {
    Handles(Context::Handles& context, std::uint64_t size);
    Handles(const Handles&) = delete;
    Handles& operator=(const Handles&) = delete;
    ~Handles();

    Context::Handles& owner;
    std::uint64_t bytes;
    ZeroPages pages;  ///< the storage itself, on a CPU
    cl::Buffer memory;
};

}  // namespace mcxcl
