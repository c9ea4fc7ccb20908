#pragma once

#include <fmt/core.h>

#include <string>
#include <utility>
#include <vector>

#include "error.hpp"

namespace mcxcl {

/// A bad value at a key such as "Domain.Media[1].g". Whoever knows which file or flag set the key adds that.
class InvalidValue : public InputError {
public:
    /// The text continues a sentence that begins with the key.
    template <typename... Arguments>
    InvalidValue(std::string key, fmt::format_string<Arguments...> format, Arguments&&... arguments)
        : InputError("{} {}", key, fmt::format(format, std::forward<Arguments>(arguments)...)), key_(std::move(key)) {}

    [[nodiscard]] const std::string& key() const { return key_; }

private:
    std::string key_;
};

using Warnings = std::vector<std::string>;

}  // namespace mcxcl
