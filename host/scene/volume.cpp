#include "volume.hpp"

#include "sizes.hpp"

namespace mcxcl {

std::uint64_t Volume::voxel_count() const {
    return checked_product({size[0], size[1], size[2]});
}

std::uint32_t Volume::label(std::uint64_t voxel) const {
    return std::visit([voxel](const auto& values) -> std::uint32_t { return values[voxel]; }, labels);
}

}  // namespace mcxcl
