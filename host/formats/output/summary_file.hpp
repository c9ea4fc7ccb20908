// What the detectors measured, with their time-of-flight curves, as a small file.
#pragma once

#include <ostream>
#include <string>

#include "output_settings.hpp"
#include "result.hpp"
#include "scene.hpp"

namespace mcxcl {

/// One row for each detector.
void write_summary_csv(const Scene& scene, const Result& result, const OutputSettings& settings, std::ostream& stream);
/// The same, and the absorption of each medium and the energy ledger.
void write_summary_json(const Scene& scene, const Result& result, const OutputSettings& settings, std::ostream& stream);
/// One row for each lag, and a column of g1 for each detector.
void write_correlation_csv(const Scene& scene, const Result& result, std::ostream& stream);

/// A file's name need not be UTF-8. Bytes that are not become U+FFFD.
std::string valid_utf8(const std::string& text);

}  // namespace mcxcl
