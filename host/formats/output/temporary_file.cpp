#include "temporary_file.hpp"

#include <fmt/core.h>

#include <mutex>
#include <random>
#include <set>

namespace mcxcl {

namespace {

struct LiveFiles {
    std::mutex mutex;
    std::set<std::filesystem::path> paths;
};

/// Never destroyed, since a signal can arrive while the process exits.
LiveFiles& live_files() {
    static auto& files = *new LiveFiles;
    return files;
}

}  // namespace

TemporaryFile::TemporaryFile(const std::filesystem::path& folder, std::filebuf& file) {
    std::random_device random;
    path_ = folder / fmt::format(".mcx-cl-{:08x}{:08x}.part", random(), random());
    const std::scoped_lock lock(live_files().mutex);
    live_files().paths.insert(path_);
    file.open(path_, std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
}

TemporaryFile::~TemporaryFile() {
    const std::scoped_lock lock(live_files().mutex);
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
    live_files().paths.erase(path_);
}

void abandon_temporary_files() {
    // The lock is never released, so that no other thread makes a new file.
    live_files().mutex.lock();
    for (const auto& path : live_files().paths) {
        std::error_code ignored;
        std::filesystem::remove(path, ignored);
    }
}

}  // namespace mcxcl
