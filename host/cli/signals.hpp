// What Ctrl-C and its kin do to the program. The library leaves signals alone.
#pragma once

namespace mcxcl {

/// From now on SIGINT, SIGTERM and SIGHUP remove all temporary files before they end the process. The call must
/// precede the start of any thread. It does nothing on Windows.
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
