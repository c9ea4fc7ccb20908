// The state of a run on disk. docs/long-runs.md gives the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "batch_moments.hpp"
#include "durable_file.hpp"
#include "fingerprint.hpp"
#include "region.hpp"
#include "result.hpp"

namespace mcxcl {

/// What must be the same for a run to go on from a checkpoint.
struct RunIdentity {
    std::uint32_t seed = 0;
    Fingerprint fingerprint;
    bool has_voxel_errors = false;
    std::optional<Region> region;
    /// The shipped kernels of all versions give a photon the same path, so their hashes need not agree.
    bool has_shipped_kernels = false;
};

/// All that photons 0 to total.photons - 1 have yielded, but for their rows.
struct RunState {
    Result total;
    BatchMoments voxel_batches;
    BatchMoments region_batches;
    Field region_total;
    std::uint64_t next_check = 0;  ///< the photon count at which the error is next compared with its target
};

using RowSink = std::function<void(const PhotonTable&)>;

/// Changes no file. Throws InputError for one that is damaged or of another run. The rows go to `take_rows` only once
/// all is known to be whole.
void read_checkpoint(const std::filesystem::path& path, const RunIdentity& identity, RunState& state,
                     const RowSink& take_rows);

std::uint32_t checkpoint_seed(const std::filesystem::path& path);

/// Detected photons go to a second file, which only grows, so that no save rewrites them. Failures throw FileError.
class CheckpointWriter {
public:
    /// Only locks the checkpoint.
    CheckpointWriter(std::filesystem::path path, const RunIdentity& identity);

    /// Takes all rows in photon order, from the run's first on. Those `on_disk` came from this very checkpoint.
    void add_rows(const PhotonTable& rows, bool on_disk = false);
    /// The last checkpoint stays whole until this one is.
    void save(const RunState& state);

private:
    std::filesystem::path path_;
    LockFile lock_;
    RunIdentity identity_;
    std::unique_ptr<DurableFile> rows_file_;
    Hasher rows_hash_;
    std::uint64_t rows_bytes_ = 0;
    std::uint32_t columns_ = 0;
};

}  // namespace mcxcl
