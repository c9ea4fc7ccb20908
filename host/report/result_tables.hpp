// The figures of a result as tables of text, for the console and the report alike.
#pragma once

#include <string>
#include <vector>

#include "detector_summary.hpp"

namespace mcxcl {

struct TextTable {
    std::vector<std::string> headings;
    std::vector<std::vector<std::string>> rows;
    std::string note;  ///< empty, or what a reader must know, such as what was left out
};

/// In their own order, and all of them if there are no more than `most`.
std::vector<int> brightest_detectors(const Scene& scene, const Result& result, std::size_t most);

/// With too many detectors or media, these keep the ones that matter most.
TextTable detector_table(const Scene& scene, const Result& result, std::size_t most_rows, std::size_t most_paths);
TextTable media_table(const Scene& scene, const Result& result, std::size_t most_rows);

TextTable ledger_table(const Result& result);

/// Lines of right-aligned columns.
std::string aligned_text(const TextTable& table);

}  // namespace mcxcl
