#include "durable_file.hpp"

#include <fcntl.h>

#include <cerrno>
#include <utility>

#include "error.hpp"
#include "sizes.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <sys/file.h>
#include <unistd.h>
#endif

namespace mcxcl {

namespace {

bool flush_to_disk(const std::filesystem::path& path) {
#ifdef _WIN32
    const int descriptor = _wopen(path.c_str(), _O_RDWR);
    const bool flushed = descriptor >= 0 && _commit(descriptor) == 0;
#else
    const int descriptor = open(path.c_str(), O_RDONLY);
    const bool flushed = descriptor >= 0 && fsync(descriptor) == 0;
#endif
    return descriptor >= 0 && close(descriptor) == 0 && flushed;
}

}  // namespace

DurableFile::DurableFile(std::filesystem::path path, std::uint64_t kept_bytes)
    : path_(std::move(path)), buffer_(mebibyte) {
    stream_.rdbuf()->pubsetbuf(buffer_.data(), std::ssize(buffer_));
    stream_.open(path_, std::ios::binary | (kept_bytes > 0 ? std::ios::in : std::ios::trunc));
    require(stream_.is_open() && stream_.seekp(static_cast<std::streamoff>(kept_bytes)).good());
}

void DurableFile::write(std::span<const std::byte> bytes) {
    require(stream_.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).good());
}

void DurableFile::sync() {
    require(stream_.flush().good() && flush_to_disk(path_));
}

void DurableFile::replace(const std::filesystem::path& destination) {
    sync();
    stream_.close();
    require(stream_.good());
    std::error_code error;
    std::filesystem::rename(path_, destination, error);
    errno = error.value();
    require(!error);
    // Not every system can flush a folder. If the new name is lost, the last file is still whole.
    flush_to_disk(std::filesystem::absolute(destination).parent_path());
}

void DurableFile::require(bool succeeded) const {
    if (!succeeded) {
        throw FileError("cannot write {}: {}", path_.string(),
                        std::generic_category().message(errno == 0 ? EIO : errno));
    }
}

LockFile::LockFile(std::filesystem::path path) : path_(std::move(path)) {
#ifndef _WIN32
    descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor_ >= 0 && flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(descriptor_);
        throw FileError("another run is using this checkpoint: it holds {}", path_.string());
    }
#endif
}

LockFile::~LockFile() {
    if (descriptor_ >= 0) {
        std::error_code ignored;
        std::filesystem::remove(path_, ignored);
        close(descriptor_);
    }
}

}  // namespace mcxcl
