#include "console.hpp"

#include <cerrno>
#include <iostream>
#include <system_error>

#include "error.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace mcxcl {

void Console::log_to(const std::filesystem::path& path) {
    log_.reset(std::fopen(path.string().c_str(), "w"));
    if (!log_) {
        throw FileError("cannot write the log {}: {}", path.string(), std::generic_category().message(errno));
    }
}

void Console::write(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), messages());
    std::fflush(messages());
}

void Console::warn(std::string_view text) {
    if (silent_) {
        return;
    }
    // Unlike fmt::print, this does not end the run if nobody reads the warning.
    std::fputs(fmt::format("warning: {}\n", text).c_str(), stderr);
    if (log_) {
        say("warning: {}", text);
    }
}

void Console::error(int code, const char* text) noexcept {
    for (auto* const stream : {stderr, log_.get()}) {
        if (stream != nullptr) {
            std::fprintf(stream, "MCXCL ERROR(%d):%s\n", code, text);
        }
    }
}

bool Console::is_terminal() const {
    return isatty(fileno(messages())) != 0;
}

void Console::finish() {
    if (!std::cout.flush() || std::fflush(messages()) != 0 || std::ferror(messages()) != 0) {
        throw FileError("cannot write to {}", log_ ? "the log" : "standard output");
    }
}

}  // namespace mcxcl
