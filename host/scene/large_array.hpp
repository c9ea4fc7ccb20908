// Vectors with a value for each voxel.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "host_memory.hpp"
#include "sizes.hpp"

namespace mcxcl {

/// An empty vector with room for `count` values, all of which the caller will fill. Throws MemoryError, naming
/// `purpose`, if the host has no room. With small pages, most of the time to fill it would go to page faults.
template <typename Value>
std::vector<Value> room_for(std::uint64_t count, std::string_view purpose) {
    require_host_memory(checked_product({count, sizeof(Value)}), purpose);
    std::vector<Value> values;
    values.reserve(count);
    prefer_huge_pages(std::as_writable_bytes(std::span(values.data(), count)));
    return values;
}

template <typename Value>
std::vector<Value> large_array(std::uint64_t count, std::string_view purpose, Value fill = {}) {
    auto values = room_for<Value>(count, purpose);
    values.assign(count, fill);
    return values;
}

}  // namespace mcxcl
