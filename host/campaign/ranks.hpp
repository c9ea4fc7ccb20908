// What the processes of one run say to each other. Rank 0 gives the orders, and is the only one to print or write.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "crew.hpp"
#include "network.hpp"

namespace mcxcl {

/// What a rank other than 0 has made of its command line.
struct RankJob {
    Scene scene;
    bool seed_is_from_clock = false;
    std::unique_ptr<Crew> crew;
};

/// The life of a rank other than 0. What `prepare` throws is passed on to rank 0.
void serve_rank_zero(Network& network, const std::function<RankJob()>& prepare);

/// The other ranks, as rank 0 sees them. Each keeps the field of its ranges until `gather`.
class Ranks {
public:
    explicit Ranks(Network& network) : network_(network) {}

    [[nodiscard]] RankPlace place() const { return network_.place(); }
    [[nodiscard]] std::size_t device_count() const { return device_count_; }
    [[nodiscard]] double gathering_seconds() const { return gathering_.count(); }

    /// Throws unless every rank is ready, and has this scene and these kernels.
    void greet(const Scene& scene, const std::filesystem::path& kernel_directory);
    void assign(int rank, PhotonRange range);
    std::optional<int> finished_rank() { return network_.caller(); }
    /// Throws what the rank's run threw.
    Outcome outcome_of(int rank);
    /// Adds the fields of all ranks to this one, along a binomial tree.
    void gather(Field& field);
    void dismiss();

private:
    Network& network_;
    std::size_t device_count_ = 0;
    std::chrono::duration<double> gathering_{0};
};

/// The devices of one rank: its share of those `chosen`, or else one of the machine's GPUs, or of its CPUs if it has
/// none. Ranks share a device only if there are too few.
std::vector<std::size_t> devices_of_rank(std::vector<std::size_t> chosen, RankPlace place);

}  // namespace mcxcl
