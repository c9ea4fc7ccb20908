// Device memory. Nothing else creates an OpenCL buffer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "context.hpp"

namespace mcxcl {

class Buffer {
public:
    /// `count` elements of `element_bytes`, all zero, checked against the context's limits and charged to its budget.
    /// A size of zero allocates nothing and reaches a kernel as a null pointer.
    /// On a CPU, pages that are never written take no host memory.
    Buffer(Context& context, std::string_view purpose, std::uint64_t count, std::uint64_t element_bytes = 1);
    Buffer(Buffer&&) noexcept;
    Buffer& operator=(Buffer&&) noexcept;
    ~Buffer();

    [[nodiscard]] std::uint64_t bytes() const;

    /// Transfers wait for the queue and for themselves. Offsets are in bytes.
    void write_bytes(std::span<const std::byte> data, std::uint64_t offset = 0);
    void read_bytes(std::span<std::byte> data, std::uint64_t offset = 0) const;
    void clear();
    /// Says that these bytes are all zero, so that a CPU may give their memory back. No command may be using them.
    void release_zeros(std::uint64_t offset, std::uint64_t size);

    /// Queues the driver's own fill of the first `size` bytes, a multiple of the pattern's.
    /// The pattern's size is a power of two up to 128.
    void fill(std::span<const std::byte> pattern, std::uint64_t size);

    template <typename Range>
    void write(const Range& values, std::uint64_t offset = 0) {
        write_bytes(std::as_bytes(std::span(values)), offset);
    }
    template <typename Range>
    void read(Range& values, std::uint64_t offset = 0) const {
        read_bytes(std::as_writable_bytes(std::span(values)), offset);
    }

    /// Lends `use` `size` bytes, to read or to overwrite, by the fastest way that the device has.
    /// To overwrite is to write every byte: what they hold beforehand is undefined.
    void inspect(std::uint64_t size, const std::function<void(std::span<const std::byte>)>& use,
                 std::uint64_t offset = 0) const;
    void overwrite(std::uint64_t size, const std::function<void(std::span<std::byte>)>& use, std::uint64_t offset = 0);

    struct Handles;
    [[nodiscard]] Handles& handles() const { return *handles_; }

private:
    std::unique_ptr<Handles> handles_;
};

}  // namespace mcxcl
