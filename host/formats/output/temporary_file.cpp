#include "temporary_file.hpp"

#include <fmt/core.h>

#include <csignal>
#include <mutex>
#include <random>
#include <set>
#include <thread>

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

void remove_temporary_files_on_signal() {
#ifndef _WIN32
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        // A signal that is ignored, as under nohup, stays so.
        if (struct sigaction action{}; sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaddset(&signals, number);
        }
    }
    // A handler could take no lock, so a thread waits for the signals instead. All later threads inherit the mask.
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::thread([signals] {
        int number = 0;
        while (sigwait(&signals, &number) != 0) {
        }
        // The lock is held to the end, so that no other thread makes a new file.
        const std::scoped_lock lock(live_files().mutex);
        for (const auto& path : live_files().paths) {
            std::error_code ignored;
            std::filesystem::remove(path, ignored);
        }
        std::signal(number, SIG_DFL);
        pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
        std::raise(number);
    }).detach();
#endif
}

}  // namespace mcxcl
