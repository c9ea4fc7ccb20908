#pragma once

#include <vector>

#include "json_dialect.hpp"
#include "shapes.hpp"

namespace mcxcl {

/// The shapes of a normalised `Shapes` list.
std::vector<Shape> read_shapes(const Json& commands);

/// Puts `commands` at the end of `list`, after whatever it takes to start them at this origin.
void append_shape_commands(Json& list, const Json& commands, bool counts_from_one);

}  // namespace mcxcl
