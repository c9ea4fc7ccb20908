// The failures a user can act on. They are thrown anywhere and translated once, by the front end.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace mcxcl {

class Error : public std::runtime_error {
public:
    template <typename... Arguments>
    explicit Error(fmt::format_string<Arguments...> format, Arguments&&... arguments)
        : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

/// A value that cannot be used. The message gives the place, the value and what is allowed.
class InputError : public Error {
public:
    using Error::Error;
};

/// A job that cannot fit the host or the device. The message gives the bytes needed and available.
class MemoryError : public Error {
public:
    using Error::Error;
};

/// A file that cannot be read or written.
class FileError : public Error {
public:
    using Error::Error;
};

}  // namespace mcxcl
