#include "keyword_job.hpp"

#include <algorithm>

#include "input_text.hpp"
#include "job_reader.hpp"
#include "keywords.hpp"
#include "media_format.hpp"
#include "setting_values.hpp"

namespace mcxcl {

namespace {

constexpr std::string_view keyword_origin = "cfg";

/// Without `tstep`, pmcxcl's gates are as long as the default window, and scripts index its results accordingly.
void add_default_gate_width(Json& forward) {
    const auto& sections = scene_settings().members;
    auto usual = Json::object();
    normalise_values(usual, *std::ranges::find(sections, "Forward", &Setting::key), "");
    const auto window = [](const Json& times) { return times["T1"].get<double>() - times["T0"].get<double>(); };
    if (!forward.contains("Dt") && window(forward) > window(usual)) {
        forward["Dt"] = window(usual);
    }
}

void lay_keywords(JobReader& reader, const Json& keywords, const KeywordArrays& arrays) {
    auto tree = keywords_to_settings(keywords);
    if (const auto& volume = arrays.volume) {
        tree["Domain"]["MediaFormat"] = at_place("vol", [&] { return media_format_of(*volume); });
        reader.given.voxels = [volume] { return to_voxel_records(*volume); };
    }
    if (arrays.pattern) {
        reader.given.patterns = arrays.pattern->copy();
    }
    reader.given.seeds = arrays.seeds;
    reader.given.detections = arrays.detections;
    auto& settings = reader.settings;
    settings.lay(std::move(tree), std::string(keyword_origin), reader.job.warnings);
    normalise_values(settings.tree, scene_settings(), "");
    add_default_gate_width(settings.tree["Forward"]);
}

/// All that the decoded volume and its checks depend on.
Json volume_recipe(const JobReader& reader, const KeywordArrays& arrays) {
    const auto& media = reader["Domain.Media"];
    Json recipe{arrays.volume_identity,      reader.request.drawing.value_or(""),
                reader["Domain.OriginType"], reader["Domain.LengthUnit"],
                reader["Domain.Step"],       media.size(),
                reader["Domain.SplitVoxels"]};
    const auto kind = media_format(reader["Domain.MediaFormat"].get<std::string>()).kind;
    if (kind == MediaFormat::Kind::packed) {
        recipe.push_back(media);
    } else if (kind == MediaFormat::Kind::floats && !media.empty()) {
        recipe.push_back(media.front());
    }
    return recipe;
}

std::optional<std::string> drawing_of(const Json& keywords) {
    const auto& shapes = value_at(keywords, "shapes");
    if (!is_given(shapes)) {
        return std::nullopt;
    }
    return shapes.is_string() ? shapes.get<std::string>() : shapes.dump();
}

/// Hands a borrowed volume back unless the job is finished.
void read_or_restore(JobReader& reader) {
    try {
        read_settings(reader);
    } catch (...) {
        if (auto& borrowed = reader.job.scene.volume; reader.given.same_volume != nullptr && borrowed.size[0] != 0) {
            reader.given.same_volume->volume = std::move(borrowed);
        }
        throw;
    }
}

}  // namespace

KeywordReader::KeywordReader() : recipe_(std::make_unique<Json>()) {}
KeywordReader::~KeywordReader() = default;

Job& KeywordReader::read(const Json& keywords, const KeywordArrays& arrays, std::vector<std::string> source_types) {
    const JobRequest request{.drawing = drawing_of(keywords), .source_types = std::move(source_types)};
    JobReader reader{request};
    try {
        lay_keywords(reader, keywords, arrays);
        auto recipe = volume_recipe(reader, arrays);
        if (recipe == *recipe_) {
            reader.given.same_volume = &job_.scene;
        } else {
            // Two large volumes are never held at once.
            job_ = {};
            *recipe_ = nullptr;
            ++volume_number_;
        }
        read_or_restore(reader);
        *recipe_ = std::move(recipe);
    } catch (const InputError& error) {
        throw InputError("{}", in_keywords(error.what()));
    }
    job_ = std::move(reader.job);
    for (auto& warning : job_.warnings) {
        warning =
            in_keywords(warning.starts_with(keyword_origin) ? warning.substr(keyword_origin.size() + 2) : warning);
    }
    return job_;
}

}  // namespace mcxcl
