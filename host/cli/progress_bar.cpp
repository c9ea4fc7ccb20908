#include "progress_bar.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mcxcl {

namespace {

std::string duration_text(double seconds) {
    const auto whole = static_cast<std::int64_t>(std::ceil(std::min(seconds, 1e9)));
    return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                        : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

std::string progress_line(double fraction, std::optional<double> seconds_left) {
    constexpr std::size_t width = 40;
    const std::string bar = std::string(static_cast<std::size_t>(fraction * (width - 1)), '=') + '>';
    return fmt::format("Progress: [{:<{}}] {:3}%  {:<15}", bar, width, static_cast<int>(100 * fraction),
                       seconds_left ? duration_text(*seconds_left) + " left" : "");
}

ProgressBar::ProgressBar(Console& console, std::uint64_t photons, bool asked_for)
    : console_(console), photons_(static_cast<double>(photons)), asked_for_(asked_for) {}

ProgressBar::~ProgressBar() {
    end_line();
}

void ProgressBar::end_line() {
    if (std::exchange(drawn_, false)) {
        console_.write("\n");
    }
}

void ProgressBar::update(std::uint64_t launched) {
    constexpr std::chrono::milliseconds between_drawings{200};
    const auto now = Clock::now();
    // Photons in flight count as launched, so the last percent waits for the end.
    const double fraction = std::min(static_cast<double>(launched) / photons_, 0.999);
    if (!first_time_) {
        first_time_ = last_time_ = now;
        first_fraction_ = fraction;
    }
    if (now - last_time_ < between_drawings || !(asked_for_ || console_.is_terminal())) {
        return;
    }
    std::optional<double> seconds_left;
    if (fraction > first_fraction_) {
        const std::chrono::duration<double> elapsed = now - *first_time_;
        seconds_left = elapsed.count() * (1 - fraction) / (fraction - first_fraction_);
    }
    console_.write('\r' + progress_line(fraction, seconds_left));
    drawn_ = true;
    last_time_ = now;
}

void ProgressBar::complete() {
    if (drawn_ || asked_for_) {
        console_.write('\r' + progress_line(1, std::nullopt));
        drawn_ = true;
    }
}

}  // namespace mcxcl
