// Writing that survives a power cut.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <vector>

namespace mcxcl {

/// Every failure throws FileError.
class DurableFile {
public:
    /// Keeps the file's first `kept_bytes`, and writes after them.
    explicit DurableFile(std::filesystem::path path, std::uint64_t kept_bytes = 0);

    void write(std::span<const std::byte> bytes);
    /// Returns once the disk has all bytes.
    void sync();
    /// Syncs and closes the file, and gives it this name in one step.
    void replace(const std::filesystem::path& destination);

private:
    void require(bool succeeded) const;

    std::filesystem::path path_;
    std::vector<char> buffer_;
    std::ofstream stream_;
};

/// A file that exists, and is locked, while this object lives. The lock ends with the process, however that ends.
/// It does nothing on Windows, or where the file system has no locks.
class LockFile {
public:
    /// Throws FileError if another run holds it.
    explicit LockFile(std::filesystem::path path);
    LockFile(const LockFile&) = delete;
    LockFile& operator=(const LockFile&) = delete;
    ~LockFile();

private:
    std::filesystem::path path_;
    int descriptor_ = -1;
};

}  // namespace mcxcl
