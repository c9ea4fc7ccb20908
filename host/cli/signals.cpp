#include "signals.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

#include "temporary_file.hpp"

namespace mcxcl {

namespace {

std::atomic<int> deferrals = 0;
std::atomic<int> noted_signal = 0;

#ifndef _WIN32
bool defer(int number) {
    // timeout and mpirun pass one request on to a process and to its group, so it arrives twice.
    constexpr std::chrono::milliseconds echo{500};
    static std::chrono::steady_clock::time_point noted_at;
    const auto now = std::chrono::steady_clock::now();
    if (noted_signal != 0) {
        return now - noted_at < echo;
    }
    if (deferrals == 0 || number == SIGHUP) {
        return false;
    }
    noted_at = now;
    noted_signal = number;
    return true;
}
#endif

}  // namespace

SignalDeferral::SignalDeferral() {
    ++deferrals;
#ifdef _WIN32
    std::signal(SIGINT, [](int number) { noted_signal = number; });
#else
    // Ctrl-C also ends the `tee` that reads the messages, and the files are still to be written. So this is for good.
    std::signal(SIGPIPE, SIG_IGN);
#endif
}

SignalDeferral::~SignalDeferral() {
    --deferrals;
#ifdef _WIN32
    std::signal(SIGINT, SIG_DFL);
#endif
}

int deferred_signal() {
    return noted_signal;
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
        while (sigwait(&signals, &number) != 0 || defer(number)) {
        }
        abandon_temporary_files();
        std::signal(number, SIG_DFL);
        pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
        std::raise(number);
    }).detach();
#endif
}

}  // namespace mcxcl
