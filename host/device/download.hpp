// A transfer to the host that goes on while the device and the host do other work.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "buffer.hpp"

namespace mcxcl {

class Download {
public:
    /// Fetches the first `size` bytes, at least one, once the work queued so far is done. Later launches do not wait
    /// for it, so the buffer must stay alive and unwritten for as long as this object lives.
    Download(const Buffer& buffer, std::uint64_t size);
    Download(const Download&) = delete;
    Download& operator=(const Download&) = delete;
    ~Download();

    /// Waits for the bytes, which last as long as this object.
    [[nodiscard]] std::span<const std::byte> wait() const;

private:
    struct Handles;
    std::unique_ptr<Handles> handles_;
};

}  // namespace mcxcl
