// The steps from normalised settings to a job.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "array_view.hpp"
#include "job.hpp"
#include "layered_settings.hpp"
#include "numeric_array.hpp"

namespace mcxcl {

/// What a dump needs that the scene no longer tells.
struct JobDump {
    Json settings;
    Json shapes;                          ///< all commands, if they alone make the volume
    std::optional<VoxelRecords> records;  ///< the voxels, unless labels tell all
    Json drawing;                         ///< the commands that split those voxels
    std::filesystem::path photon_file;    ///< that is replayed
    char output_letter = 'x';
};

/// Arrays that a caller has in memory. They stand for the settings that would hold them or name their files.
struct GivenArrays {
    std::function<VoxelRecords()> voxels;
    std::optional<NumericArray> patterns;
    std::optional<ArrayView> seeds, detections;
    /// A valid scene whose volume is what these settings would give. The volume is taken from it, not made or checked.
    Scene* same_volume = nullptr;
};

/// The state that the steps share.
struct JobReader {
    const JobRequest& request;
    LayeredSettings settings;
    Job job;
    JobDump dump;
    std::filesystem::path volume_file;
    GivenArrays given;

    [[nodiscard]] const Json& operator[](std::string_view path) const { return value_at(settings.tree, path); }
    [[nodiscard]] bool counts_from_one() const { return (*this)["Domain.OriginType"] == 0; }
    [[nodiscard]] bool has_stored_photons() const { return given.seeds || (*this)["Session.RNGSeed"].is_string(); }
    [[nodiscard]] bool replays() const { return has_stored_photons() || (*this)["Session.DoJacobian"] == 1; }

    /// The file that the text at `path` names: under --root if `use_root`, in the working folder, or beside the scene.
    [[nodiscard]] std::filesystem::path find_file(const std::string& path, bool use_root) const;
    void warn(const std::string& path, std::string_view text);
};

/// Makes a valid job of normalised settings. Throws InvalidValue.
void read_settings(JobReader& reader);

/// Each fills its part of the job. The domain is the slowest, and it corrects the two before it.
void read_session(JobReader& reader);
void read_optodes(JobReader& reader);
void read_domain(JobReader& reader);
void read_polarization(JobReader& reader);
void read_correlation(JobReader& reader);
void read_replay(JobReader& reader);
/// For a scene that is valid so far.
void read_stored_photons(JobReader& reader);

}  // namespace mcxcl
