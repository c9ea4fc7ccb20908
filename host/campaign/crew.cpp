#include "crew.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <thread>
#include <utility>

#include "ranks.hpp"

namespace mcxcl {

struct Crew::Member {
    Context context;
    Tuning tuning;
    std::unique_ptr<Simulator> simulator;
    bool has_volume = false;

    Member(const DeviceOptions& options, const Tuning& chosen) : context(options), tuning(chosen) {}

    Outcome run(const Scene& scene, PhotonRange range, const Observer& observer) {
        // A run that fails takes its simulator with it, since what that then holds is unknown.
        auto running = std::move(simulator);
        if (!running) {
            running = std::make_unique<Simulator>(context, tuning);
        } else if (has_volume) {
            running->keep_volume();
        }
        auto outcome = running->run_range(scene, range, observer);
        simulator = std::move(running);
        has_volume = true;
        return outcome;
    }
};

/// One range, shared out. Each device runs on a thread of its own, and all else happens on the caller's.
class Crew::Shift {
public:
    Shift(Crew& crew, const Scene& scene, PhotonRange range, const Observer& observer)
        : crew_(crew),
          scene_(scene),
          observer_(observer),
          dealer_(scene, range, crew.paces_, observer),
          running_(crew.members_.size()) {}
    Shift(const Shift&) = delete;
    Shift& operator=(const Shift&) = delete;
    /// The futures then wait for their threads.
    ~Shift() { abandoned_ = true; }

    Outcome run() {
        const auto start = std::chrono::steady_clock::now();
        for (deal(); !dealer_.is_done(); deal()) {
            if (!collect()) {
                std::this_thread::sleep_for(std::chrono::microseconds(500));
            }
            if (observer_.progress) {
                observer_.progress(dealer_.finished_photons());
            }
            if (observer_.stop && observer_.stop()) {
                dealer_.stop();
            }
        }
        auto outcome = dealer_.take();
        if (crew_.ranks_ != nullptr) {
            crew_.ranks_->gather(outcome.result.field);
        }
        outcome.statistics.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        return outcome;
    }

private:
    void deal() {
        for (std::size_t worker = 0; worker < crew_.paces_.size(); ++worker) {
            const auto range = dealer_.deal(worker);
            if (range && worker < running_.size()) {
                running_[worker] = std::async(std::launch::async, [this, worker, range] {
                    return crew_.members_[worker]->run(scene_, *range, {.stop = [this] { return abandoned_.load(); }});
                });
            } else if (range) {
                crew_.ranks_->assign(static_cast<int>(worker - running_.size()) + 1, *range);
            }
        }
    }

    /// Returns whether any range has ended.
    bool collect() {
        bool any = false;
        for (std::size_t worker = 0; worker < running_.size(); ++worker) {
            auto& future = running_[worker];
            if (future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
                const auto name = fmt::format("device {}", crew_.members_[worker]->context.device().number);
                settle(worker, name, [&] { return future.get(); });
                any = true;
            }
        }
        while (const auto rank = crew_.ranks_ == nullptr ? std::nullopt : crew_.ranks_->finished_rank()) {
            settle(running_.size() + *rank - 1, fmt::format("rank {}", *rank),
                   [&] { return crew_.ranks_->outcome_of(*rank); });
            any = true;
        }
        return any;
    }

    void settle(std::size_t worker, const std::string& name, const std::function<Outcome()>& get) {
        const auto drop = [&](const Error& error) {
            if (!dealer_.drop(worker)) {
                std::rethrow_exception(std::current_exception());
            }
            if (crew_.warn_) {
                crew_.warn_(fmt::format("{} has failed, and the others do its work: {}", name, error.what()));
            }
        };
        Outcome outcome;
        try {
            outcome = get();
        } catch (const DeviceError& error) {
            return drop(error);
        } catch (const MemoryError& error) {
            return drop(error);
        }
        dealer_.finish(worker, std::move(outcome));
    }

    Crew& crew_;
    const Scene& scene_;
    const Observer& observer_;
    Dealer dealer_;
    std::atomic<bool> abandoned_ = false;
    std::vector<std::future<Outcome>> running_;
};

Crew::Crew(const DeviceOptions& options, const std::vector<std::size_t>& numbers, const Tuning& tuning) {
    for (const auto number : numbers) {
        auto own = options;
        own.number = number;
        members_.push_back(std::make_unique<Member>(own, tuning));
    }
}

Crew::~Crew() = default;

std::vector<const Context*> Crew::contexts() const {
    std::vector<const Context*> contexts(members_.size());
    std::ranges::transform(members_, contexts.begin(), [](const auto& member) { return &member->context; });
    return contexts;
}

std::size_t Crew::device_count() const {
    return members_.size() + (ranks_ == nullptr ? 0 : ranks_->device_count());
}

void Crew::enlist(Ranks& ranks) {
    ranks_ = &ranks;
}

void Crew::begin(bool same_volume, Notify warn) {
    for (const auto& member : members_) {
        member->has_volume = member->has_volume && same_volume;
    }
    paces_.assign(members_.size() + (ranks_ == nullptr ? 0 : ranks_->place().ranks - 1), {});
    warn_ = std::move(warn);
}

void Crew::release_buffers() {
    for (const auto& member : members_) {
        member->simulator.reset();
    }
}

Outcome Crew::run(const Scene& scene, PhotonRange range, const Observer& observer) {
    return paces_.size() == 1 ? members_.front()->run(scene, range, observer)
                              : Shift(*this, scene, range, observer).run();
}

}  // namespace mcxcl
