#include "scene_limits.hpp"

#include "invalid_value.hpp"

namespace mcxcl {

std::string Interval::text() const {
    return fmt::format("from {:.10g} to {:.10g}", least, most);
}

void Interval::require(const std::string& key, double value) const {
    if (!contains(value)) {
        throw InvalidValue(key, "is {:.8g}, but must be {}", value, text());
    }
}

}  // namespace mcxcl
