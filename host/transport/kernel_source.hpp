// Which files and switches make a scene's kernel. Only features and types are compiled in; all numbers are data.
#pragma once

#include <cstdint>

#include "program.hpp"
#include "simulation.hpp"

namespace mcxcl {

/// The photons that one work-item carries.
std::uint32_t lane_count(const Device& device, const Tuning& tuning);

/// The width of a label on the device, where the two highest values are reserved.
std::uint32_t label_bytes(const Scene& scene);

/// Whether there are more labels than the cache should have to hold.
bool has_many_labels(const Scene& scene, std::uint32_t lanes);

/// Room for the record that cl/transport/photon.cl declares. The kernel fails to compile if it is too little.
std::uint32_t photon_words(const Scene& scene);

/// The kernels `transport` and `harvest`, with all their functions.
ProgramSource transport_source(const Context& context, const Scene& scene, const Tuning& tuning);

}  // namespace mcxcl
