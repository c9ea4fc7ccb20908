#include "dealer.hpp"

#include <algorithm>
#include <utility>

namespace mcxcl {

Dealer::Dealer(const Scene& scene, PhotonRange range, std::vector<Pace>& paces, const Observer& observer)
    : scene_(scene),
      paces_(paces),
      observer_(observer),
      first_(range.first),
      next_(range.first),
      end_(range.first + range.count),
      held_(paces.size()) {}

/// Long enough to hide its fixed cost. Towards the end ranges shrink in proportion to speed, so all finish together.
std::uint64_t Dealer::size_for(const Pace& pace) const {
    constexpr double trial_photons = 1024;
    constexpr double most_rows_held = 1U << 20;
    if (pace.photons_per_second == 0) {
        return static_cast<std::uint64_t>(trial_photons);
    }
    double joint_speed = 0;
    for (const auto& other : paces_) {
        const double speed = other.photons_per_second == 0 ? pace.photons_per_second : other.photons_per_second;
        joint_speed += other.failed ? 0 : speed;
    }
    const double seconds_left = static_cast<double>(end_ - next_) / joint_speed;
    const double usual_seconds = std::clamp(50 * pace.shortest_seconds, 1.0, 20.0);
    const double seconds = std::max(std::min(usual_seconds, seconds_left / 2), 2 * pace.shortest_seconds);
    const double photons = std::min(seconds * pace.photons_per_second, most_rows_held / (pace.rows_per_photon + 1e-12));
    return static_cast<std::uint64_t>(std::max(photons, trial_photons));
}

std::optional<PhotonRange> Dealer::deal(std::size_t worker) {
    if (held_[worker] || paces_[worker].failed || (returned_.empty() && next_ == end_)) {
        return std::nullopt;
    }
    const auto size = size_for(paces_[worker]);
    if (returned_.empty()) {
        held_[worker] = {next_, std::min(size, end_ - next_)};
        next_ += held_[worker]->count;
        return held_[worker];
    }
    auto& rest = returned_.back();
    const PhotonRange range{rest.first, std::min(size, rest.count)};
    rest = {rest.first + range.count, rest.count - range.count};
    if (rest.count == 0) {
        returned_.pop_back();
    }
    return held_[worker] = range;
}

void Dealer::finish(std::size_t worker, Outcome outcome) {
    const PhotonRange range = std::exchange(held_[worker], std::nullopt).value();
    Pace& pace = paces_[worker];
    const double seconds = std::max(outcome.statistics.seconds, 1e-6);
    pace.shortest_seconds = pace.photons_per_second == 0 ? seconds : std::min(pace.shortest_seconds, seconds);
    pace.photons_per_second = static_cast<double>(range.count) / seconds;
    pace.rows_per_photon = static_cast<double>(outcome.result.detections.rows()) / static_cast<double>(range.count);
    finished_ += range.count;
    add_statistics(total_.statistics, outcome.statistics);

    // Sums commute, so only the rows wait for their turn.
    total_.result.field.add(std::exchange(outcome.result.field, {}));
    early_.emplace(range.first, std::move(outcome.result));
    while (auto due = early_.extract(first_ + total_.result.photons)) {
        auto& rows = due.mapped().detections;
        if (observer_.detections) {
            observer_.detections(std::exchange(rows, {.columns = rows.columns}));
        }
        add_result(scene_, total_.result, std::move(due.mapped()));
    }
}

bool Dealer::drop(std::size_t worker) {
    paces_[worker].failed = true;
    returned_.push_back(std::exchange(held_[worker], std::nullopt).value());
    return !std::ranges::all_of(paces_, &Pace::failed);
}

void add_result(const Scene& scene, Result& total, Result&& later) {
    const auto room = scene.recording.trajectory_points - total.trajectories.rows();
    later.trajectories.truncate(room);
    total.add(std::move(later));
}

void add_statistics(Statistics& total, const Statistics& more) {
    total.seconds += more.seconds;
    total.launches += more.launches;
    total.chunk_loads += more.chunk_loads;
    total.parked_photons += more.parked_photons;
}

}  // namespace mcxcl
