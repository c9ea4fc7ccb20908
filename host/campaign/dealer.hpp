// Hands out ranges of photon numbers to workers, and adds their results in photon order.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "simulation.hpp"

namespace mcxcl {

/// What a worker's past ranges say about the size of its next.
struct Pace {
    double photons_per_second = 0;  ///< 0 until it has finished a range
    double shortest_seconds = 0;    ///< a bound on what any range costs, however small
    double rows_per_photon = 0;
    bool failed = false;
};

/// It deals one range. It knows nothing of threads, devices or ranks: a worker is an index into the paces.
class Dealer {
public:
    /// The scene, the paces and the observer must outlive the dealer.
    Dealer(const Scene& scene, PhotonRange range, std::vector<Pace>& paces, const Observer& observer);

    /// Nothing if the worker is busy or has failed, or if there is no work for now.
    std::optional<PhotonRange> deal(std::size_t worker);
    void finish(std::size_t worker, Outcome outcome);
    /// Its range goes to the others. Returns false if there are none.
    bool drop(std::size_t worker);
    /// Deals no photon beyond those dealt so far, so the result is of a prefix of the range.
    void stop() { end_ = next_; }

    [[nodiscard]] bool is_done() const { return first_ + total_.result.photons == end_; }
    [[nodiscard]] std::uint64_t finished_photons() const { return finished_; }
    Outcome take() { return std::move(total_); }

private:
    [[nodiscard]] std::uint64_t size_for(const Pace& pace) const;

    const Scene& scene_;
    std::vector<Pace>& paces_;
    const Observer& observer_;
    std::uint64_t first_, next_, end_;
    std::uint64_t finished_ = 0;
    std::vector<std::optional<PhotonRange>> held_;  ///< by worker
    std::vector<PhotonRange> returned_;
    std::map<std::uint64_t, Result> early_;  ///< by first photon, until the photons before them are in
    Outcome total_;
};

/// Adds the result of the photons that follow, and keeps the trajectories within the scene's cap.
void add_result(const Scene& scene, Result& total, Result&& later);

void add_statistics(Statistics& total, const Statistics& more);

}  // namespace mcxcl
