#include "ranks.hpp"

#include <algorithm>
#include <future>
#include <utility>

#include "encoding.hpp"
#include "fingerprint.hpp"

namespace mcxcl {

namespace {

enum class Order : std::uint8_t { greet, run, gather, leave };
enum class Answer : std::uint8_t { done, device_failed, refused };

template <typename... Values>
void send_values(Network& network, int rank, const Values&... values) {
    constexpr std::size_t message_bytes = mebibyte;
    std::vector<std::byte> message;
    const Encoder out{[&](std::span<const std::byte> bytes) {
        while (!bytes.empty()) {
            if (message.size() == message_bytes) {
                network.send(rank, message);
                message.clear();
            }
            const auto part = bytes.first(std::min(bytes.size(), message_bytes - message.size()));
            message.insert(message.end(), part.begin(), part.end());
            bytes = bytes.subspan(part.size());
        }
    }};
    out.put(values...);
    network.send(rank, message);
}

/// Reads what one call of `send_values` sent.
Decoder values_from(Network& network, int rank) {
    return {[&network, rank, message = std::vector<std::byte>(),
             used = std::size_t{0}](std::span<std::byte> bytes) mutable {
        while (!bytes.empty()) {
            if (used == message.size()) {
                message = network.receive(rank);
                used = 0;
            }
            const auto count = std::min(bytes.size(), message.size() - used);
            std::copy_n(message.data() + used, count, bytes.data());
            used += count;
            bytes = bytes.subspan(count);
        }
    }};
}

/// `work` sends its own answer, unless it throws.
void answer_failures(Network& network, const std::function<void()>& work) {
    try {
        work();
    } catch (const DeviceError& error) {
        send_values(network, 0, Answer::device_failed, std::string(error.what()));
    } catch (const MemoryError& error) {
        send_values(network, 0, Answer::device_failed, std::string(error.what()));
    } catch (const std::exception& error) {
        send_values(network, 0, Answer::refused, std::string(error.what()));
    }
}

Decoder answer_from(Network& network, int rank) {
    auto in = values_from(network, rank);
    const auto answer = in.next<Answer>();
    if (answer == Answer::device_failed) {
        throw DeviceError("on rank {}: {}", rank, in.next<std::string>());
    }
    if (answer == Answer::refused) {
        throw InputError("on rank {}: {}", rank, in.next<std::string>());
    }
    return in;
}

void reduce_fields(Network& network, Field& field) {
    const auto place = network.place();
    for (int step = 1; step < place.ranks; step *= 2) {
        if ((place.rank & step) != 0) {
            send_values(network, place.rank - step, std::exchange(field, {}));
            return;
        }
        if (place.rank + step < place.ranks) {
            values_from(network, place.rank + step).get(field);
        }
    }
}

void order_all(Network& network, Order order, std::uint32_t seed = 0) {
    for (int rank = 1; rank < network.place().ranks; ++rank) {
        send_values(network, rank, order, seed);
    }
}

void answer_greeting(Network& network, RankJob& job, std::uint32_t seed) {
    if (job.seed_is_from_clock) {
        job.scene.seed = seed;
    }
    job.crew->begin(false, {});
    send_values(network, 0, Answer::done, fingerprint_of(job.scene, job.crew->contexts().front()->kernel_directory()),
                job.scene.photons, std::uint64_t{job.crew->device_count()});
}

}  // namespace

void serve_rank_zero(Network& network, const std::function<RankJob()>& prepare) {
    auto prepared = std::async(std::launch::deferred, prepare);
    prepared.wait();
    RankJob job;
    Field held;
    while (true) {
        const auto in = values_from(network, 0);
        switch (in.next<Order>()) {
            case Order::greet:
                answer_failures(network, [&] {
                    job = prepared.get();
                    answer_greeting(network, job, in.next<std::uint32_t>());
                });
                break;
            case Order::run: {
                std::optional<Outcome> outcome;
                answer_failures(network, [&] { outcome = job.crew->run(job.scene, in.next<PhotonRange>(), {}); });
                if (outcome) {
                    // A failure here would leave part of the range in the field, so it ends the whole run.
                    held.add(std::exchange(outcome->result.field, {}));
                    send_values(network, 0, Answer::done, outcome->statistics, outcome->result);
                }
                break;
            }
            case Order::gather:
                reduce_fields(network, held);
                break;
            case Order::leave:
                return;
        }
    }
}

void Ranks::greet(const Scene& scene, const std::filesystem::path& kernel_directory) {
    order_all(network_, Order::greet, scene.seed);
    const auto ours = fingerprint_of(scene, kernel_directory);
    for (int rank = 1; rank < place().ranks; ++rank) {
        const auto in = answer_from(network_, rank);
        const auto theirs = in.next<Fingerprint>();
        const bool same_scene = in.next<std::uint64_t>() == scene.photons && theirs.scene == ours.scene;
        if (!same_scene || theirs != ours) {
            throw InputError("rank {} was given {} than rank 0; all ranks need the same files and flags", rank,
                             same_scene ? "other kernels" : "another scene");
        }
        device_count_ += in.next<std::uint64_t>();
    }
}

void Ranks::assign(int rank, PhotonRange range) {
    send_values(network_, rank, Order::run, range);
}

Outcome Ranks::outcome_of(int rank) {
    Outcome outcome;
    answer_from(network_, rank).get(outcome.statistics, outcome.result);
    return outcome;
}

void Ranks::gather(Field& field) {
    const auto start = std::chrono::steady_clock::now();
    order_all(network_, Order::gather);
    reduce_fields(network_, field);
    gathering_ += std::chrono::steady_clock::now() - start;
}

void Ranks::dismiss() {
    order_all(network_, Order::leave);
}

std::vector<std::size_t> devices_of_rank(std::vector<std::size_t> chosen, RankPlace place) {
    const bool one_each = chosen.empty();
    if (one_each) {
        const auto devices = list_devices();
        for (const auto& device : devices) {
            if (device.is_cpu == devices.front().is_cpu) {
                chosen.push_back(device.number);
            }
        }
    }
    std::vector<std::size_t> own{chosen[place.local_rank % chosen.size()]};
    for (std::size_t at = place.local_rank + place.local_ranks; !one_each && at < chosen.size();
         at += place.local_ranks) {
        own.push_back(chosen[at]);
    }
    return own;
}

}  // namespace mcxcl
