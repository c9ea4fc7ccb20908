#include "slabs.hpp"

#include <cstring>

#include "host_memory.hpp"

namespace mcxcl {

Slabs::Slab& Slabs::slab(std::size_t number) {
    if (number == slabs_.size()) {
        require_host_memory(2 * slab_bytes, "the growing volume output");
        auto memory = std::make_unique_for_overwrite<Memory>();
        slabs_.emplace_back().memory = std::move(memory);
    }
    return slabs_[number];
}

void* Slabs::take(std::size_t bytes) {
    while (true) {
        Slab* current = current_;
        if (current != nullptr) {
            if (const auto start = current->used.fetch_add(bytes); start + bytes <= slab_bytes) {
                return &current->memory->bytes[start];
            }
        }
        const std::scoped_lock lock(mutex_);
        if (current_ == current) {
            current_ = &slab(opened_);
            ++opened_;
        }
    }
}

void Slabs::touch(std::uint64_t bytes) {
    constexpr std::uint64_t piece = 256 * kibibyte;
    while (true) {
        const std::scoped_lock lock(mutex_);
        if (opened_ > 0 || touched_ + piece > bytes) {
            return;
        }
        std::memset(&slab(touched_ / slab_bytes).memory->bytes[touched_ % slab_bytes], 0, piece);
        touched_ += piece;
    }
}

}  // namespace mcxcl
