#include "version.hpp"

namespace mcxcl {

std::string_view version() {
    return MCXCL_VERSION;
}

}  // namespace mcxcl
