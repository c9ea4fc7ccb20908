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

/// For a process that is about to end: removes all temporary files, and blocks any thread that uses one later.
void abandon_temporary_files();

}  // namespace mcxcl
