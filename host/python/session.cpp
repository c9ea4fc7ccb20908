#include "session.hpp"

#include <chrono>
#include <nlohmann/json.hpp>

#include "device_flags.hpp"
#include "results.hpp"

namespace mcxcl {

namespace {

DeviceOptions device_options(const Session::DeviceFlags& flags) {
    DeviceOptions options;
    for (const auto& flag : flags) {
        read_device_flag(options, flag.first, flag.second.first, flag.second.second);
    }
    return options;
}

/// Lets Python raise KeyboardInterrupt, and tells the callback. It is called without the GIL.
class ProgressRelay {
public:
    ProgressRelay(nb::handle callback, std::uint64_t total) : callback_(callback), total_(total) {}

    void operator()(std::uint64_t launched) {
        // The GIL takes milliseconds to get from a busy thread, which is longer than a short launch.
        constexpr std::chrono::milliseconds pause(20);
        if (Clock::now() - last_ < pause) {
            return;
        }
        const nb::gil_scoped_acquire locked;
        if (PyErr_CheckSignals() != 0) {
            throw nb::python_error();
        }
        if (!callback_.is_none() && launched < total_) {
            callback_(launched, total_);
        }
        last_ = Clock::now();
    }

private:
    using Clock = std::chrono::steady_clock;
    nb::handle callback_;
    std::uint64_t total_;
    Clock::time_point last_ = Clock::now();
};

}  // namespace

Session::Session(const DeviceFlags& flags) : context_(device_options(flags)) {}

Warnings Session::prepare(const nb::dict& keywords, const std::optional<InputArray>& volume, bool volume_may_differ,
                          const std::optional<InputArray>& pattern) {
    job_ = nullptr;
    auto values = Json::object();
    for (const auto keyword : keywords) {
        const std::string key = nb::str(keyword.first).c_str();
        values[key] = to_json(keyword.second, key);
    }
    KeywordArrays arrays;
    if (volume) {
        arrays.volume = view_of(*volume, "vol");
    }
    if (pattern) {
        arrays.pattern = view_of(*pattern, "srcpattern");
    }
    const nb::gil_scoped_release unlocked;
    if (volume_may_differ) {
        volume_identity_ = arrays.volume ? identity_of(*arrays.volume) : "";
    }
    arrays.volume_identity = volume_identity_;
    job_ = &reader_.read(values, arrays, source_types(context_.kernel_directory()));
    return job_->warnings;
}

const Job& Session::job() const {
    if (job_ == nullptr) {
        throw std::logic_error("no job is prepared");
    }
    return *job_;
}

Outcome Session::simulate(const Observer& observer) {
    // A run that fails takes its simulator with it, since what that then holds is unknown.
    auto running = std::move(simulator_);
    if (!running) {
        running = std::make_unique<Simulator>(context_);
    } else if (simulated_volume_ == reader_.volume_number()) {
        running->keep_volume();
    }
    auto outcome = running->run(job().scene, observer);
    simulator_ = std::move(running);
    simulated_volume_ = reader_.volume_number();
    return outcome;
}

nb::dict Session::run(const nb::object& progress) {
    const auto& scene = job().scene;
    Outcome outcome;
    FieldArrays fields;
    {
        const nb::gil_scoped_release unlocked;
        outcome = simulate({.progress = ProgressRelay(progress, scene.photons)});
        if (scene.recording.volume) {
            fields = field_arrays(scene, outcome.result);
        }
        outcome.result.field = {};
    }
    if (!progress.is_none()) {
        progress(scene.photons, scene.photons);
    }
    return result_dict(job(), std::move(outcome), fields);
}

}  // namespace mcxcl
