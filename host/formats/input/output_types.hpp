// What `-O` can ask for.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "scene.hpp"

namespace mcxcl {

struct OutputType {
    char letter;
    std::array<std::string_view, 2> names;  ///< as pmcxcl spells it
    Quantity quantity;
    std::vector<AdjointKind> adjoint;
};

std::span<const OutputType> output_types();

/// The type with this name or letter, in lower case, or null.
const OutputType* find_output_type(std::string_view word);

}  // namespace mcxcl
