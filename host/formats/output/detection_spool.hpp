// Detected photons on disk, from their detection until their file is written.
#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <vector>

#include "output_settings.hpp"
#include "photon_file.hpp"
#include "scene.hpp"

namespace mcxcl {

/// Each array of the file grows in a scratch file of its own, because a format holds them one after the other,
/// behind counts that are known last. The scene and the settings must outlive the spool.
class DetectionSpool {
public:
    DetectionSpool(const Scene& scene, const OutputSettings& settings);
    DetectionSpool(const DetectionSpool&) = delete;
    DetectionSpool& operator=(const DetectionSpool&) = delete;
    ~DetectionSpool();

    /// Takes the next rows in photon order. Throws InputError as soon as the rate of detection shows that the whole
    /// run's rows will not fit the format. If the disk is full, the next call of either function throws FileError.
    void add(const PhotonTable& rows);

    /// A view of all rows so far, for `write_results`.
    [[nodiscard]] RowArrays arrays();

private:
    class ScratchArray;
    void finish_writing();
    void check_format(std::uint64_t photons_done) const;

    const Scene& scene_;
    const OutputSettings& settings_;
    RowArrays layout_;                      ///< the keys, types and widths
    std::vector<std::uint64_t> row_bytes_;  ///< of each array
    std::uint64_t rows_ = 0;
    std::vector<std::unique_ptr<ScratchArray>> scratch_;
    std::future<void> writing_;
};

}  // namespace mcxcl
