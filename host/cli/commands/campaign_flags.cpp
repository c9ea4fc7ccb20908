#include "campaign_flags.hpp"

#include <cmath>
#include <sstream>

#include "checkpoint.hpp"
#include "flag_values.hpp"

namespace mcxcl {

namespace {

struct NumberWithUnit {
    double number = NAN;
    std::string unit;
};

NumberWithUnit split_unit(const std::string& text) {
    std::istringstream stream(text);
    NumberWithUnit value;
    std::string rest;
    stream >> value.number >> value.unit >> rest;
    return rest.empty() ? value : NumberWithUnit{};
}

double read_duration(std::string_view shown, const std::string& text) {
    const auto [number, unit] = split_unit(lower_case(text));
    const double factor = unit.empty() || unit == "s" ? 1 : unit == "m" || unit == "min" ? 60 : unit == "h" ? 3600 : 0;
    if (!(number * factor > 0)) {
        throw InputError("{} is '{}', but must be a positive time such as 90, 90s, 10min or 2h", shown, text);
    }
    return number * factor;
}

double read_target(std::string_view shown, const std::string& text) {
    // An estimate under 10 % takes about a hundred photons that count, and with fewer it is itself unreliable.
    constexpr double loosest = 0.1;
    const auto [number, unit] = split_unit(text);
    const double error = unit == "%" ? number / 100 : unit.empty() ? number : 0;
    if (!(error > 0 && error <= loosest)) {
        throw InputError("{} is '{}', but must be above 0 and at most 10%, written as 1% or 0.01", shown, text);
    }
    return error;
}

Region read_region(std::string_view shown, const std::string& text) {
    Region region;
    if (text.find_first_of(":,") == std::string::npos) {
        region.label = static_cast<std::uint32_t>(parse_count(shown, text, 1, Region::any_tissue - 1));
        return region;
    }
    std::istringstream stream(text + ',');
    bool valid = text.find('-') == std::string::npos;
    for (std::size_t axis = 0; axis < region.first.size(); ++axis) {
        char colon = 0;
        char comma = 0;
        stream >> region.first[axis] >> colon >> region.end[axis] >> comma;
        valid = valid && colon == ':' && comma == ',' && region.first[axis] < region.end[axis];
    }
    if (char more = 0; !valid || stream >> more) {
        throw InputError("{} is '{}', but must be a label, or a box of voxels such as 20:40,20:40,0:10", shown, text);
    }
    return region;
}

std::filesystem::path read_file_name(std::string_view shown, const std::string& text) {
    if (std::error_code ignored; text.empty() || std::filesystem::is_directory(text, ignored)) {
        throw InputError("{} is '{}', but must name a file", shown, text);
    }
    return text;
}

}  // namespace

void read_campaign_flag(CampaignOptions& options, std::string_view flag, std::string_view shown,
                        const std::string& text) {
    if (flag == "checkpoint") {
        options.checkpoint = read_file_name(shown, text);
    } else if (flag == "resume") {
        options.resume = read_file_name(shown, text);
    } else if (flag == "checkpoint-interval") {
        options.checkpoint_seconds = read_duration(shown, text);
    } else if (flag == "std-error") {
        const auto word = lower_case(text);
        options.voxel_errors = word == "true" || (word != "false" && parse_count(shown, text, 0, 1) == 1);
    } else if (flag == "target-error") {
        options.target_error = read_target(shown, text);
    } else if (flag == "target-region") {
        options.target_region = read_region(shown, text);
    }
}

void adapt_to_campaign(Scene& scene, const CampaignOptions& options, bool seed_is_from_clock, bool has_photon_limit) {
    if (std::error_code ignored;
        options.resume && seed_is_from_clock && std::filesystem::exists(*options.resume, ignored)) {
        scene.seed = checkpoint_seed(*options.resume);
    }
    if (options.target_error && !has_photon_limit && !(scene.replay && scene.replay->stored)) {
        scene.photons = CampaignOptions::open_ended_photons;
    }
}

}  // namespace mcxcl
