// Open devices with the job that they run next. One thread at a time may use it.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "campaign.hpp"
#include "conversions.hpp"
#include "keyword_job.hpp"

namespace mcxcl {

class Session {
public:
    /// From a flag's long name to the keyword that stands for it and its value.
    using Flags = std::map<std::string, std::pair<std::string, std::string>>;

    /// The keywords other than `vol` that are large arrays: `srcpattern`, `seed` and `detphotons`.
    using Arrays = std::map<std::string, InputArray>;

    explicit Session(const Flags& flags);

    /// Reads and checks the next job, and returns its warnings.
    /// Unless `volume_may_differ`, the volume is taken to be that of the last call, and is not looked at.
    Warnings prepare(const nb::dict& keywords, const std::optional<InputArray>& volume, bool volume_may_differ,
                     const Arrays& given, const Flags& campaign_flags);

    /// Calls `progress`, unless it is None, with the photons launched and their total.
    nb::dict run(const nb::object& progress);

    [[nodiscard]] const Job& job() const;

private:
    Crew crew_;
    CampaignOptions options_;
    KeywordReader reader_;
    const Job* job_ = nullptr;
    std::string volume_identity_;
    std::uint64_t simulated_volume_ = 0;
};

}  // namespace mcxcl
