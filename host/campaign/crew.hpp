// The devices of this process and the other ranks, which together run a range as one device would.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "dealer.hpp"
#include "simulation.hpp"

namespace mcxcl {

class Ranks;

using Notify = std::function<void(const std::string&)>;

class Crew {
public:
    /// Opens the devices with these numbers, each with the limits of `options`.
    Crew(const DeviceOptions& options, const std::vector<std::size_t>& numbers, const Tuning& tuning = {});
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;
    ~Crew();

    [[nodiscard]] std::vector<const Context*> contexts() const;
    /// With those of the other ranks.
    [[nodiscard]] std::size_t device_count() const;
    /// Null unless some are enlisted.
    [[nodiscard]] const Ranks* ranks() const { return ranks_; }

    /// The ranks must have been greeted, and must outlive all later runs.
    void enlist(Ranks& ranks);
    /// Must precede the ranges of each new scene. Devices that failed get another chance.
    void begin(bool same_volume, Notify warn);

    /// As Simulator::run_range. The observer is called on this thread alone. With several workers, a stop takes
    /// effect once they have finished their ranges, and a device that fails leaves its range to the others.
    Outcome run(const Scene& scene, PhotonRange range, const Observer& observer);
    /// Frees the devices' buffers, which a later run has to make anew.
    void release_buffers();

private:
    struct Member;
    class Shift;

    std::vector<std::unique_ptr<Member>> members_;
    Ranks* ranks_ = nullptr;
    std::vector<Pace> paces_;  ///< the members, then the ranks from 1 on
    Notify warn_;
};

}  // namespace mcxcl
