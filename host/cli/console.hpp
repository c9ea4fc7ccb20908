#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>
#include <utility>

namespace mcxcl {

/// Messages go to standard output or to a log. Warnings and errors go to standard error, and to the log as well.
class Console {
public:
    /// Throws FileError.
    void log_to(const std::filesystem::path& path);

    template <typename... Arguments>
    void say(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        write(fmt::format(format, std::forward<Arguments>(arguments)...) + '\n');
    }
    /// At once, and without a line end.
    void write(std::string_view text);
    void warn(std::string_view text);
    /// Drops all later warnings.
    void silence() { silent_ = true; }
    void error(int code, const char* text) noexcept;

    [[nodiscard]] bool is_terminal() const;
    /// Throws FileError if anything printed was lost.
    void finish();

private:
    struct Closer {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };
    [[nodiscard]] std::FILE* messages() const { return log_ ? log_.get() : stdout; }

    std::unique_ptr<std::FILE, Closer> log_;
    bool silent_ = false;
};

}  // namespace mcxcl
