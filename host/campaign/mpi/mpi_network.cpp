// The only file that uses MPI. A failed call ends all ranks, which is MPI's default.
#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "network.hpp"

namespace mcxcl {

namespace {

class MpiNetwork final : public Network {
public:
    MpiNetwork() {
        int granted = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
        MPI_Comm_rank(MPI_COMM_WORLD, &place_.rank);
        MPI_Comm_size(MPI_COMM_WORLD, &place_.ranks);
        MPI_Comm machine{};
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
        MPI_Comm_rank(machine, &place_.local_rank);
        MPI_Comm_size(machine, &place_.local_ranks);
        MPI_Comm_free(&machine);
    }
    MpiNetwork(const MpiNetwork&) = delete;
    MpiNetwork& operator=(const MpiNetwork&) = delete;
    ~MpiNetwork() override { MPI_Finalize(); }

    [[nodiscard]] RankPlace place() const override { return place_; }

    void send(int rank, std::span<const std::byte> message) override {
        MPI_Send(message.data(), static_cast<int>(message.size()), MPI_BYTE, rank, 0, MPI_COMM_WORLD);
    }

    std::vector<std::byte> receive(int rank) override {
        // A blocking receive spins, and would take a core from a device that is a CPU.
        constexpr std::chrono::microseconds longest_pause{1000};
        MPI_Status status{};
        for (std::chrono::microseconds pause{10}; !is_waiting(rank, status);) {
            std::this_thread::sleep_for(pause);
            pause = std::min(2 * pause, longest_pause);
        }
        int size = 0;
        MPI_Get_count(&status, MPI_BYTE, &size);
        std::vector<std::byte> message(size);
        MPI_Recv(message.data(), size, MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        return message;
    }

    std::optional<int> caller() override {
        MPI_Status status{};
        return is_waiting(MPI_ANY_SOURCE, status) ? std::optional(status.MPI_SOURCE) : std::nullopt;
    }

    void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

private:
    static bool is_waiting(int rank, MPI_Status& status) {
        int found = 0;
        MPI_Iprobe(rank, 0, MPI_COMM_WORLD, &found, &status);
        return found != 0;
    }

    RankPlace place_;
};

}  // namespace

}  // namespace mcxcl

extern "C" mcxcl::Network* mcxcl_join_mpi() {
    return new mcxcl::MpiNetwork;
}
