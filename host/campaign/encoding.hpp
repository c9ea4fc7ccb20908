// Results as bytes, for checkpoints and for other ranks. Both directions go in small pieces, at any size.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "host_memory.hpp"
#include "result.hpp"
#include "sizes.hpp"

namespace mcxcl {

static_assert(std::endian::native == std::endian::little);

/// Version 2 added the slabs' weights and the detectors' decay rates.
inline constexpr std::uint32_t format_version = 2;

/// Values must have no padding. A list is its length and then its elements.
struct Encoder {
    std::function<void(std::span<const std::byte>)> write;

    template <typename... Values>
    void put(const Values&... values) const {
        (put_one(values), ...);
    }

private:
    template <typename Value>
    void put_one(const Value& value) const {
        if constexpr (std::is_trivially_copyable_v<Value>) {
            write(std::as_bytes(std::span(&value, 1)));
        } else {
            put(std::uint64_t{value.size()});
            write(std::as_bytes(std::span(value)));
        }
    }
    void put_one(const Field& field) const;
    void put_one(const PhotonTable& table) const;
    void put_one(const Result& result) const;
};

struct Decoder {
    std::function<void(std::span<std::byte>)> read;
    std::uint32_t version = format_version;

    /// A field is added to the one given, which may be empty.
    template <typename... Values>
    void get(Values&... values) const {
        (get_one(values), ...);
    }

    template <typename Value>
    [[nodiscard]] Value next() const {
        Value value{};
        get(value);
        return value;
    }

private:
    template <typename Value>
    void get_one(Value& value) const {
        if constexpr (std::is_trivially_copyable_v<Value>) {
            read(std::as_writable_bytes(std::span(&value, 1)));
        } else {
            const auto size = next<std::uint64_t>();
            if (size > mebibyte) {
                require_host_memory(checked_product({size, sizeof(value[0])}), "a stored result");
            }
            value.resize(size);
            read(std::as_writable_bytes(std::span(value)));
        }
    }
    void get_one(Field& field) const;
    void get_one(PhotonTable& table) const;
    void get_one(Result& result) const;
};

}  // namespace mcxcl
