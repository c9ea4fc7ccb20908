// A run on one HTML page, which has no script and loads nothing.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "result.hpp"
#include "scene.hpp"

namespace mcxcl {

/// Rows of a name and a value.
using Facts = std::vector<std::vector<std::string>>;

/// What only the front end knows. Every string is shown as plain text.
struct RunDescription {
    std::string session;
    Facts device;
    Facts plan;
    std::string command;
    std::string settings;  ///< a scene file
};

/// `slices` is the result's `slice_figure`.
void write_report_page(const Scene& scene, const Result& result, const RunDescription& run, const std::string& slices,
                       std::ostream& stream);

}  // namespace mcxcl
