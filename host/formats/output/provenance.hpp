// What a self-describing file says about its content and origin. Nothing in it varies between runs of one seed.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <ostream>
#include <string>

#include "jdata_writer.hpp"
#include "output_settings.hpp"
#include "scene.hpp"

namespace mcxcl {

struct Provenance {
    std::string quantity;
    std::string unit;
    std::uint32_t seed = 0;
    std::optional<double> power;                      ///< of the sources, in W
    std::optional<double> frequency;                  ///< of complex values, in Hz
    std::optional<std::uint32_t> replayed_detectors;  ///< that have a volume each

    /// "fluence rate at 0.5 W [W/cm^2]"
    [[nodiscard]] std::string label() const;
    /// Fits the 79 characters of a NIfTI description.
    [[nodiscard]] std::string line() const;
};

Provenance field_provenance(const Scene& scene);
Provenance adjoint_provenance(const Scene& scene);

/// The `_DataInfo_` object of a JData file.
nlohmann::ordered_json data_info(const Provenance& provenance, const OutputSettings& settings);

/// Writes the tree as text or in binary, as the settings' format says.
void write_tree(const JDataWriter& writer, const nlohmann::ordered_json& tree, const OutputSettings& settings,
                std::ostream& stream);

}  // namespace mcxcl
