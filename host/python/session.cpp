#include "session.hpp"

#include <chrono>
#include <nlohmann/json.hpp>

#include "campaign_flags.hpp"
#include "device_flags.hpp"
#include "results.hpp"

namespace mcxcl {

namespace {

Crew crew_of(const Session::Flags& flags) {
    DeviceOptions options;
    std::vector<std::size_t> numbers{1};
    for (const auto& [flag, given] : flags) {
        const auto& [keyword, value] = given;
        if (flag == "gpu") {
            numbers = read_device_numbers(keyword, value);
        } else {
            read_device_flag(options, flag, keyword, value);
        }
    }
    for (const auto number : numbers) {
        if (const auto count = list_devices().size(); count > 0 && number > count) {
            throw InputError("gpuid: there is no device {}; this machine has {}, numbered from 1 (see devices())",
                             number, count);
        }
    }
    return {options, numbers};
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

Session::Session(const Flags& flags) : crew_(crew_of(flags)) {}

Warnings Session::prepare(const nb::dict& keywords, const std::optional<InputArray>& volume, bool volume_may_differ,
                          const Arrays& given, const Flags& campaign_flags) {
    job_ = nullptr;
    options_ = {};
    for (const auto& [flag, entry] : campaign_flags) {
        const auto& [keyword, value] = entry;
        read_campaign_flag(options_, flag, keyword, value);
    }
    auto values = Json::object();
    for (const auto keyword : keywords) {
        const std::string key = nb::str(keyword.first).c_str();
        values[key] = to_json(keyword.second, key);
    }
    const auto view = [&](const std::string& key) {
        return given.contains(key) ? std::optional(view_of(given.at(key), key)) : std::nullopt;
    };
    KeywordArrays arrays{.pattern = view("srcpattern"), .seeds = view("seed"), .detections = view("detphotons")};
    if (volume) {
        arrays.volume = view_of(*volume, "vol");
    }
    const nb::gil_scoped_release unlocked;
    if (volume_may_differ) {
        volume_identity_ = arrays.volume ? identity_of(*arrays.volume) : "";
    }
    arrays.volume_identity = volume_identity_;
    Job& job = reader_.read(values, arrays, source_types(crew_.contexts().front()->kernel_directory()));
    adapt_to_campaign(job.scene, options_, job.seed_is_from_clock, values.contains("nphoton"));
    check_campaign(job.scene, options_);
    job_ = &job;
    return job_->warnings;
}

const Job& Session::job() const {
    if (job_ == nullptr) {
        throw std::logic_error("no job is prepared");
    }
    return *job_;
}

nb::dict Session::run(const nb::object& progress) {
    const auto& scene = job().scene;
    // With a checkpoint, an exception from Python waits until the photons so far are saved.
    std::exception_ptr interruption;
    ProgressRelay relay(progress, scene.photons);
    const auto report = [&](std::uint64_t launched) {
        try {
            if (!interruption) {
                relay(launched);
            }
        } catch (const nb::python_error&) {
            if (!options_.saved_to()) {
                throw;
            }
            interruption = std::current_exception();
        }
    };
    const auto warn = [](const std::string& text) {
        const nb::gil_scoped_acquire locked;
        nb::module_::import_("warnings").attr("warn")(text.c_str());
    };
    CampaignOutcome ending;
    FieldArrays fields;
    FieldArrays errors;
    {
        const nb::gil_scoped_release unlocked;
        const bool same_volume = std::exchange(simulated_volume_, reader_.volume_number()) == reader_.volume_number();
        const Observer observer{.progress = report, .stop = [&] { return interruption != nullptr; }};
        ending = run_campaign(crew_, scene, options_, {.run = observer, .warn = warn}, same_volume);
        if (interruption) {
            std::rethrow_exception(interruption);
        }
        if (scene.recording.volume) {
            fields = field_arrays(scene, ending.outcome.result);
        }
        if (scene.recording.volume && !scene.recording.adjoint.empty()) {
            fields.jacobians = jacobian_arrays(scene, ending.outcome.result);
        }
        ending.outcome.result.field = {};
        if (ending.errors) {
            errors = field_arrays(scene, *ending.errors, 1);
        }
    }
    if (const auto shortfall = missed_target(options_, ending)) {
        warn(*shortfall);
    }
    if (!progress.is_none()) {
        const auto total = options_.target_error ? ending.outcome.result.photons : scene.photons;
        progress(total, total);
    }
    return result_dict(job(), std::move(ending), fields, errors);
}

}  // namespace mcxcl
