// Messages between the processes of one run. This is all that the rest of the program knows of MPI.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace mcxcl {

struct RankPlace {
    int rank = 0;
    int ranks = 1;
    int local_rank = 0;  ///< among those on this machine
    int local_ranks = 1;
};

/// Only the thread that joined may use it. Messages from one rank to another keep their order.
class Network {
public:
    virtual ~Network() = default;

    [[nodiscard]] virtual RankPlace place() const = 0;
    virtual void send(int rank, std::span<const std::byte> message) = 0;
    virtual std::vector<std::byte> receive(int rank) = 0;
    /// A rank whose message is waiting.
    virtual std::optional<int> caller() = 0;
    /// Ends every rank at once.
    virtual void abort(int status) = 0;
};

/// Null unless an MPI launcher started several processes. Throws Error if one did and the MPI module is missing.
std::unique_ptr<Network> join_network();

}  // namespace mcxcl
