#include "fault_watch.hpp"

#include <algorithm>

#include "error.hpp"
#include "scene_limits.hpp"

namespace mcxcl {

void FaultWatch::check(const kernel::Status& status, std::uint64_t photons) {
    dark_draws_ = status.lit_emitters != 0 ? 0 : dark_draws_ + status.dark_draws;
    lit_emitters_ |= status.lit_emitters;
    // More than one draw for each photon, since those that miss may end sooner than those that hit.
    if (status.fault == kernel::FAULT_SOURCE_MISSES ||
        dark_draws_ > std::max<std::uint64_t>(kernel::LAUNCH_ATTEMPTS, 2 * photons)) {
        throw InputError(
            "Optode.Source: source {} ({}) puts no light into the tissue; Pos and Dir must lead to a voxel whose label "
            "is not 0, with a weight above MinEnergy, in more than 1 draw of 10000",
            status.dark_emitter + std::max(scene_.source.selection, 1), scene_.source.type);
    }
    if (status.fault == kernel::FAULT_TRAPPED) {
        throw InputError(
            "Forward.T1: a photon is still in flight after the time that light takes for {:g} voxels, which is the "
            "limit; it is probably trapped by total reflection. Shorten the window, or give the scene absorption and a "
            "MinEnergy",
            allowed::trapped_path.most);
    }
    if (status.fault == kernel::FAULT_STRAYED) {
        throw InputError(
            "Session.RNGSeed: a replayed photon does not reach its detector as it did in the first run. Only mua, the "
            "gates and the outputs may differ between the two, the first must have had a MinEnergy of 0, and both must "
            "use the same kind of device and driver");
    }
    if (status.fault == kernel::FAULT_SOURCE_WEIGHT) {
        throw InputError("Optode.Source: the {} source scales a weight by a factor that is not from 0 to 60",
                         scene_.source.type);
    }
}

}  // namespace mcxcl
