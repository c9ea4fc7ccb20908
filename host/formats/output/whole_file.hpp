// A file that appears whole or not at all.
#pragma once

#include <filesystem>
#include <memory>
#include <ostream>

namespace mcxcl {

/// Written under a temporary name beside its destination, and renamed by `commit`. Without that call it is removed,
/// and an older file of the same name stays. Every failure, of the stream too, throws FileError.
/// A link is followed, and a device or a pipe is written directly.
class WholeFile {
public:
    explicit WholeFile(const std::filesystem::path& path);
    WholeFile(const WholeFile&) = delete;
    WholeFile& operator=(const WholeFile&) = delete;
    ~WholeFile();

    [[nodiscard]] std::ostream& stream();
    void commit();

    /// Throws as the constructor would, but changes nothing. With `folder_to_come`, the folders that `path` lacks
    /// are taken to be made first.
    static void check(const std::filesystem::path& path, bool folder_to_come = false);
    /// An existing folder for data on its way to `path`: on the same disk, unless `path` is a device or a pipe.
    static std::filesystem::path scratch_folder(const std::filesystem::path& path);

private:
    class Buffer;
    std::unique_ptr<Buffer> buffer_;
    std::ostream stream_;
};

}  // namespace mcxcl
