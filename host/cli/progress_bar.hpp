#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "console.hpp"

namespace mcxcl {

/// "Progress: [=====>    ]  52%  1:05 left"
std::string progress_line(double fraction, std::optional<double> seconds_left);

/// Redraws one line in place. Unless it is asked for, it shows only on a terminal, and not for a short run.
class ProgressBar {
public:
    ProgressBar(Console& console, std::uint64_t photons, bool asked_for);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    /// Ends the line, so that an error starts on its own.
    ~ProgressBar();

    void update(std::uint64_t launched);
    void complete();
    /// So that what is printed next starts a line of its own.
    void end_line();

private:
    using Clock = std::chrono::steady_clock;

    Console& console_;
    double photons_;
    bool asked_for_;
    bool drawn_ = false;
    /// The rate is taken from the first report on, since compiling comes before it.
    std::optional<Clock::time_point> first_time_;
    double first_fraction_ = 0;
    Clock::time_point last_time_;
};

}  // namespace mcxcl
