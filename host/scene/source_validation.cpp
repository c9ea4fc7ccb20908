#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene_limits.hpp"
#include "sizes.hpp"
#include "validation.hpp"
#include "vector_algebra.hpp"

namespace mcxcl {

namespace {

/// Shorter vectors, and smaller divisors, lose their squares to underflow.
constexpr float shortest_length = 1e-9F;
constexpr Interval radius_range{0, allowed::coordinate.most};
constexpr Interval divisor_range{shortest_length, allowed::coordinate.most};

std::string source_key(std::string_view name) {
    return fmt::format("Optode.Source.{}", name);
}

/// Those that stand for no detector.
std::span<const Emitter> own_emitters(const Source& source) {
    return std::span(source.emitters).first(source.emitters.size() - source.detector_emitters);
}

/// The checks of one emitter. They name its row only if there are several.
class EmitterCheck {
public:
    EmitterCheck(const Source& source, std::size_t row) : type_(source.type), emitter_(source.emitters[row]) {
        if (const auto own = own_emitters(source).size(); row >= own) {
            type_ = "disk";
            section_ = fmt::format("Optode.Detector[{}]", row - own);
        } else if (own > 1) {
            row_ = fmt::format("[{}]", row);
        }
    }

    void check_values(std::optional<int> flat_axis) const {
        require_coordinates("Pos", emitter_.position);
        require_coordinates("Dir", emitter_.direction);
        require_coordinates("Param1", emitter_.param1);
        require_coordinates("Param2", emitter_.param2);
        if (std::isfinite(emitter_.focal_length)) {
            allowed::coordinate.require(key("Dir") + "[3]", emitter_.focal_length);
        }
        if (!allowed::weight.contains(std::abs(emitter_.weight))) {
            throw InvalidValue(key("Weight"), "is {}, but its size must be {}", emitter_.weight,
                               allowed::weight.text());
        }
        require_length("Dir", emitter_.direction);
        if (flat_axis && emitter_.direction.at(*flat_axis) != 0) {
            throw InvalidValue(key("Dir"), "is {}, but in a 2-D domain it must have no component along {}",
                               emitter_.direction, "xyz"[*flat_axis]);
        }
    }

    /// Refuses the parameters that have no meaning for a type, or would make it divide by zero.
    void check_parameters() const {
        const auto& second = emitter_.param2;
        if (type_ == "cone") {
            require_parameter(0, "the half-angle in radians", {0, std::numbers::pi + 1e-3});
        } else if (type_ == "disk" || type_ == "ring") {
            require_parameter(0, "the outer radius", radius_range);
            require_parameter(1, "the inner radius", radius_range);
        } else if (type_ == "gaussian") {
            const bool diffracts = emitter_.focal_length != 0 && emitter_.param1[1] != 0 && emitter_.param1[0] != 0;
            require_parameter(0, "the waist", diffracts ? divisor_range : radius_range);
        } else if (type_ == "hyperboloid") {
            require_parameter(0, "the waist", radius_range);
            require_parameter(2, "the Rayleigh range", divisor_range);
        } else if (type_ == "pattern" || type_ == "pencilarray") {
            require_count("Param1", emitter_.param1, 3);
            require_count("Param2", second, 3);
        } else if (type_ == "pattern3d") {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                require_count("Param1", emitter_.param1, axis);
            }
        } else if (type_ == "fourierx" || type_ == "fourierx2d") {
            require_edge(false);
        } else if (type_ == "line") {
            require_edge(second[0] > 0);
        } else if (type_ == "slit" && (second[0] > 0 || second[1] > 0)) {
            require_edge(true);
        }
    }

private:
    [[nodiscard]] std::string key(std::string_view name) const { return fmt::format("{}.{}{}", section_, name, row_); }

    void require_coordinates(std::string_view name, std::span<const float> values) const {
        for (std::size_t entry = 0; entry < values.size(); ++entry) {
            allowed::coordinate.require(fmt::format("{}[{}]", key(name), entry), values[entry]);
        }
    }

    void require_length(std::string_view name, const Vector3& vector) const {
        if (length(vector) < shortest_length) {
            throw InvalidValue(key(name), "is {}, but must have a length for the source type {}", vector, type_);
        }
    }

    void require_parameter(std::size_t entry, std::string_view meaning, Interval range) const {
        if (!range.contains(emitter_.param1.at(entry))) {
            throw InvalidValue(fmt::format("{}[{}]", key("Param1"), entry), "is {}, but {} of a {} source must be {}",
                               emitter_.param1.at(entry), meaning, type_, range.text());
        }
    }

    void require_count(std::string_view name, const Vector4& values, std::size_t entry) const {
        const float count = values.at(entry);
        if (count < 1 || count != std::floor(count)) {
            throw InvalidValue(fmt::format("{}[{}]", key(name), entry),
                               "is {}, but it counts the cells of a {} source and must be a whole number from 1", count,
                               type_);
        }
    }

    void require_edge(bool across_direction) const {
        const Vector3 edge{emitter_.param1[0], emitter_.param1[1], emitter_.param1[2]};
        require_length("Param1", edge);
        const auto& direction = emitter_.direction;
        if (across_direction && length(cross(edge, direction)) <= 1e-5F * length(edge) * length(direction)) {
            throw InvalidValue(key("Param1"), "is {}, but must not be parallel to Dir when Param2 spreads the {}", edge,
                               type_);
        }
    }

    std::string_view type_;
    const Emitter& emitter_;
    std::string section_ = "Optode.Source";
    std::string row_;
};

void check_emitter_count(const Scene& scene) {
    const auto& source = scene.source;
    const auto count = static_cast<double>(source.emitters.size());
    const Interval counts{1, allowed::optode_count.most};
    if (!counts.contains(count)) {
        throw InvalidValue(source_key("Pos"), "has {} rows, but must have {}", count, counts.text());
    }
    if (source.detector_emitters >= count) {
        throw InvalidValue(source_key("Pos"), "has no row beside those that stand for detectors");
    }
    Interval{-1, count}.require(source_key("ID"), source.selection);
    if (source.pattern_count > 1 && (count > 1 || source.patterns.empty())) {
        throw InvalidValue(source_key("SrcNum"), "is {}, but only a single source with patterns can share photons",
                           source.pattern_count);
    }
}

/// Returns the largest size of a cell.
float check_pattern_cells(const Source& source) {
    for (const auto& emitter : own_emitters(source)) {
        const auto cells = pattern_cells(source.type, emitter);
        if (cells != 0 && checked_product({cells, source.pattern_count}) != source.patterns.size()) {
            throw InvalidValue(source_key("Pattern"),
                               "has {} values, but must have SrcNum = {} times the {} cells that the parameters give",
                               source.patterns.size(), source.pattern_count, cells);
        }
    }
    float largest = source.patterns.empty() ? 1 : 0;
    for (const float value : source.patterns) {
        if (!std::isfinite(value)) {
            throw InvalidValue(source_key("Pattern"), "holds {}, but must be finite", value);
        }
        largest = std::max(largest, std::abs(value));
    }
    if (largest == 0) {
        throw InvalidValue(source_key("Pattern"), "is zero everywhere, so the source emits nothing");
    }
    return largest;
}

/// The output is divided by the launched weight, which must then be more than what rounding leaves of a zero.
void check_weights_do_not_cancel(const Source& source) {
    struct Sum {
        double signed_total = 0;
        double total = 0;

        void add(double value) {
            signed_total += value;
            total += std::abs(value);
        }
        void require(std::string_view name, const std::string& subject) const {
            if (std::abs(signed_total) <= 1e-6 * total) {
                throw InvalidValue(source_key(name), "has {} to zero, so the output cannot be normalised; use -U 0",
                                   subject);
            }
        }
    };
    std::vector<Sum> patterns(source.patterns.empty() ? 0 : source.pattern_count);
    for (std::size_t cell = 0; cell < source.patterns.size(); ++cell) {
        patterns[cell % patterns.size()].add(source.patterns[cell]);
    }
    for (std::size_t pattern = 0; pattern < patterns.size(); ++pattern) {
        patterns[pattern].require("Pattern", fmt::format("a pattern (number {}) that sums", pattern + 1));
    }
    Sum weights;
    for (const auto& emitter : source.active_emitters()) {
        weights.add(emitter.weight);
    }
    weights.require("Pos", "weights that sum");
}

void check_weights(const Scene& scene) {
    const auto& source = scene.source;
    const double largest_cell = check_pattern_cells(source);
    const bool shared = source.pattern_count > 1;
    double heaviest = 0;
    for (const auto& emitter : source.active_emitters()) {
        heaviest = std::max(heaviest, largest_cell * (shared ? 1 : std::abs(emitter.weight)));
    }
    if (!allowed::weight.contains(heaviest)) {
        throw InvalidValue(source_key("Pattern"), "gives a largest weight of {:g}, which must be {}", heaviest,
                           allowed::weight.text());
    }
    const double launch_weight = shared ? 1 : heaviest;
    if (!(scene.roulette_weight >= 0 && scene.roulette_weight < launch_weight)) {
        throw InvalidValue("Session.MinEnergy", "is {}, but must be from 0 to below the largest launch weight, {:g}",
                           scene.roulette_weight, launch_weight);
    }
    if (scene.recording.normalization != Normalization::none) {
        check_weights_do_not_cancel(source);
    }
}

}  // namespace

std::uint64_t pattern_cells(const std::string& source_type, const Emitter& emitter) {
    const auto count = [](float value) {
        return divisor_range.contains(value) ? static_cast<std::uint64_t>(std::ceil(value)) : 1;
    };
    const auto& first = emitter.param1;
    if (source_type == "pattern3d") {
        return checked_product({count(first[0]), count(first[1]), count(first[2])});
    }
    return source_type == "pattern" ? count(first[3]) * count(emitter.param2[3]) : 0;
}

void validate_source(const Scene& scene, std::span<const std::string> source_types) {
    const auto& source = scene.source;
    if (std::ranges::find(source_types, source.type) == source_types.end()) {
        throw InvalidValue(source_key("Type"), "is \"{}\": the specified source type is not supported; use one of {}",
                           source.type, fmt::join(source_types, ", "));
    }
    check_emitter_count(scene);
    for (std::size_t row = 0; row < source.emitters.size(); ++row) {
        const EmitterCheck emitter(source, row);
        emitter.check_values(scene.flat_axis());
        emitter.check_parameters();
    }
    check_weights(scene);
}

}  // namespace mcxcl
