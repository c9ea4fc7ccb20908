// Hidden files that outlive neither their owner nor an interrupted process.
#pragma once

#include <filesystem>
#include <fstream>

namespace mcxcl {

class TemporaryFile {
public:
    /// Opens a new file in `folder` for reading and writing. If that fails, `file` stays closed and errno says why.
    /// For the sake of Windows, `file` must be closed before this object ends.
    TemporaryFile(const std::filesystem::path& folder, std::filebuf& file);
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// From now on SIGINT, SIGTERM and SIGHUP remove all temporary files before they end the process. This is for a
/// program, not a library, and must precede the start of any thread. It does nothing on Windows.
void remove_temporary_files_on_signal();

/// While one lives, a first SIGINT or SIGTERM is only noted, and a second ends the process. It needs the call above.
class SignalDeferral {
public:
    SignalDeferral();
    SignalDeferral(const SignalDeferral&) = delete;
    SignalDeferral& operator=(const SignalDeferral&) = delete;
    ~SignalDeferral();
};

/// The number of the signal that was noted, or 0.
int deferred_signal();

}  // namespace mcxcl
