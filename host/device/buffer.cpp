#include "buffer.hpp"

#include <algorithm>
#include <stdexcept>

#include "handles.hpp"
#include "host_memory.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {

/// From this size, a processor's buffer is cleared by taking new pages, which cost nothing until written.
constexpr std::uint64_t fresh_pages_from = 4 * mebibyte;

void check_budget(const Context::Handles& context, std::string_view purpose, std::uint64_t bytes) {
    const auto& budget = context.budget;
    const auto left = budget.total_bytes - std::min(budget.total_bytes, context.used_bytes);
    if (bytes > budget.buffer_bytes) {
        throw MemoryError("the buffer for {} needs {} bytes, and the largest allowed on the device has {} bytes",
                          purpose, bytes, budget.buffer_bytes);
    }
    if (bytes > left) {
        throw MemoryError("not enough device memory for {}: {} bytes are needed and {} bytes are available", purpose,
                          bytes, left);
    }
}

void check_range(const Buffer::Handles& buffer, std::uint64_t offset, std::uint64_t size) {
    if (offset > buffer.bytes || size > buffer.bytes - offset) {
        throw std::out_of_range(fmt::format("{} bytes at {} do not lie in a buffer of {}", size, offset, buffer.bytes));
    }
}

/// By whole words, in pieces that are short for any driver's counters; odd bytes at the end are written instead.
cl_int enqueue_zeros(const Buffer::Handles& buffer) {
    static constexpr cl_uint zero = 0;
    const auto& queue = buffer.owner.queue;
    const auto odd = buffer.bytes % sizeof zero;
    const auto whole = buffer.bytes - odd;
    cl_int status = odd == 0 ? CL_SUCCESS : queue.enqueueWriteBuffer(buffer.memory, CL_FALSE, whole, odd, &zero);
    for (std::uint64_t offset = 0; offset < whole && status == CL_SUCCESS; offset += gibibyte) {
        status = queue.enqueueFillBuffer(buffer.memory, zero, offset, std::min(gibibyte, whole - offset));
    }
    return status;
}

void allocate(Buffer::Handles& buffer, std::string_view purpose) {
    const auto& owner = buffer.owner;
    cl_int status = CL_SUCCESS;
    if (owner.device.is_cpu) {
        auto pages = reserve_zero_pages(buffer.bytes);
        buffer.memory =
            cl::Buffer(owner.context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, buffer.bytes, pages.get(), &status);
        buffer.pages = std::move(pages);
    } else {
        // Drivers put allocation off until first use. Zeroing now brings a refusal to where it can be handled.
        buffer.memory = cl::Buffer(owner.context, CL_MEM_READ_WRITE, buffer.bytes, nullptr, &status);
        status = status == CL_SUCCESS ? enqueue_zeros(buffer) : status;
        status = status == CL_SUCCESS ? owner.queue.finish() : status;
    }
    if (status == CL_SUCCESS) {
        return;
    }
    try {
        check(status, fmt::format("allocate {} for {}", readable_bytes(buffer.bytes), purpose));
    } catch (const DeviceError& error) {
        if (status == CL_OUT_OF_RESOURCES || status == CL_INVALID_BUFFER_SIZE) {
            throw AllocationRefused("{}", error.what());
        }
        throw;
    }
}

/// Lends `use` a part of a buffer that lies in host memory, without a copy.
template <typename Use>
void use_mapped(const Buffer::Handles& buffer, cl_map_flags access, std::uint64_t offset, std::uint64_t size,
                const Use& use) {
    const auto& queue = buffer.owner.queue;
    cl_int status = CL_SUCCESS;
    void* data = queue.enqueueMapBuffer(buffer.memory, CL_TRUE, access, offset, size, nullptr, nullptr, &status);
    check(status, "map a buffer");
    const auto unmap = [&](void* mapped) { status = queue.enqueueUnmapMemObject(buffer.memory, mapped); };
    {
        const std::unique_ptr<void, decltype(unmap)> mapping(data, unmap);
        use(std::span(static_cast<std::byte*>(data), size));
    }
    check(status, "unmap a buffer");
}

}  // namespace

Buffer::Handles::Handles(Context::Handles& context, std::uint64_t size) : owner(context), bytes(size) {
    owner.used_bytes += bytes;
    owner.peak_bytes = std::max(owner.peak_bytes, owner.used_bytes);
}

Buffer::Handles::~Handles() {
    // The memory is only free, and the pages only ours to release, once no queued command uses them.
    owner.queue.finish();
    owner.used_bytes -= bytes;
}

Buffer::Buffer(Context& context, std::string_view purpose, std::uint64_t count, std::uint64_t element_bytes) {
    const auto size = checked_product({count, element_bytes});
    check_budget(context.handles(), purpose, size);
    handles_ = std::make_unique<Handles>(context.handles(), size);
    if (size > 0) {
        allocate(*handles_, purpose);
    }
}

Buffer::Buffer(Buffer&&) noexcept = default;
Buffer& Buffer::operator=(Buffer&&) noexcept = default;
Buffer::~Buffer() = default;

std::uint64_t Buffer::bytes() const {
    return handles_->bytes;
}

void Buffer::write_bytes(std::span<const std::byte> data, std::uint64_t offset) {
    check_range(*handles_, offset, data.size());
    if (!data.empty()) {
        check(handles_->owner.queue.enqueueWriteBuffer(handles_->memory, CL_TRUE, offset, data.size(), data.data()),
              "copy data to the device");
    }
}

void Buffer::read_bytes(std::span<std::byte> data, std::uint64_t offset) const {
    check_range(*handles_, offset, data.size());
    if (!data.empty()) {
        check(handles_->owner.queue.enqueueReadBuffer(handles_->memory, CL_TRUE, offset, data.size(), data.data()),
              "get results from the device");
    }
}

void Buffer::clear() {
    if (handles_->owner.device.is_cpu && bytes() >= fresh_pages_from) {
        check(handles_->owner.queue.finish(), "finish the device's work");
        allocate(*handles_, "a cleared buffer");
    } else if (bytes() > 0) {
        check(enqueue_zeros(*handles_), "clear a buffer");
    }
}

void Buffer::release_zeros(std::uint64_t offset, std::uint64_t size) {
    check_range(*handles_, offset, size);
    if (handles_->pages) {
        mcxcl::release_zeros({handles_->pages.get() + offset, size});
    }
}

void Buffer::fill(std::span<const std::byte> pattern, std::uint64_t size) {
    check_range(*handles_, 0, size);
    if (size > 0) {
        check(clEnqueueFillBuffer(handles_->owner.queue(), handles_->memory(), pattern.data(), pattern.size(), 0, size,
                                  0, nullptr, nullptr),
              "fill a buffer");
    }
}

void Buffer::inspect(std::uint64_t size, const std::function<void(std::span<const std::byte>)>& use,
                     std::uint64_t offset) const {
    check_range(*handles_, offset, size);
    auto& owner = handles_->owner;
    if (size == 0) {
        use({});
    } else if (owner.device.shares_host_memory) {
        use_mapped(*handles_, CL_MAP_READ, offset, size, use);
    } else {
        const auto area = owner.staging.borrow(owner.context, owner.queue, size);
        read_bytes({area->data(), size}, offset);
        use({area->data(), size});
    }
}

void Buffer::overwrite(std::uint64_t size, const std::function<void(std::span<std::byte>)>& use, std::uint64_t offset) {
    check_range(*handles_, offset, size);
    auto& owner = handles_->owner;
    if (size == 0) {
        use({});
    } else if (owner.device.shares_host_memory) {
        use_mapped(*handles_, CL_MAP_WRITE_INVALIDATE_REGION, offset, size, use);
    } else {
        const auto area = owner.staging.borrow(owner.context, owner.queue, size);
        use({area->data(), size});
        write_bytes({area->data(), size}, offset);
    }
}

}  // namespace mcxcl
