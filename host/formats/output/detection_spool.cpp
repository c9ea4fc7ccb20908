#include "detection_spool.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <mutex>

#include "error.hpp"
#include "parallel.hpp"
#include "pieces.hpp"
#include "temporary_file.hpp"
#include "whole_file.hpp"
#include "write_outputs.hpp"

namespace mcxcl {

class DetectionSpool::ScratchArray {
public:
    explicit ScratchArray(const std::filesystem::path& destination)
        : name_(destination.string()), temporary_(WholeFile::scratch_folder(destination), file_) {
        require(file_.is_open());
        // Where an open file can lose its name, not even a killed process leaves it behind.
        std::error_code ignored;
        std::filesystem::remove(temporary_.path(), ignored);
    }
    ScratchArray(const ScratchArray&) = delete;
    ScratchArray& operator=(const ScratchArray&) = delete;
    ~ScratchArray() { file_.close(); }

    [[nodiscard]] std::uint64_t size() const { return size_; }

    void append(const ByteSource& source) {
        require(file_.pubseekoff(0, std::ios::end) != std::streampos(-1));
        std::vector<std::byte> piece;
        for (std::uint64_t done = 0; done < source.size; done += piece.size()) {
            piece.resize(std::min<std::uint64_t>(piece_bytes, source.size - done));
            source.read(done, piece);
            require(file_.sputn(reinterpret_cast<const char*>(piece.data()), std::ssize(piece)) == std::ssize(piece));
        }
        require(file_.pubsync() == 0);
        size_ += source.size;
    }

    void read(std::uint64_t offset, std::span<std::byte> piece) {
        const std::scoped_lock lock(mutex_);
        require(file_.pubseekpos(static_cast<std::streamoff>(offset)) != std::streampos(-1));
        require(file_.sgetn(reinterpret_cast<char*>(piece.data()), std::ssize(piece)) == std::ssize(piece));
    }

private:
    void require(bool succeeded) const {
        if (!succeeded) {
            throw FileError("cannot write {}: {}", name_, std::generic_category().message(errno == 0 ? EIO : errno));
        }
    }

    std::string name_;
    std::filebuf file_;
    TemporaryFile temporary_;
    std::uint64_t size_ = 0;
    std::mutex mutex_;
};

DetectionSpool::DetectionSpool(const Scene& scene, const OutputSettings& settings)
    : scene_(scene), settings_(settings) {
    if (!scene.detects()) {
        return;
    }
    PhotonTable one_row{.columns = detection_columns(scene)};
    one_row.resize(1);
    for (auto& [key, array] : detection_arrays(scene, one_row, settings).arrays) {
        layout_.arrays.emplace_back(key, JDataArray{array.type, array.shape});
        row_bytes_.push_back(array.bytes.size);
        scratch_.push_back(std::make_unique<ScratchArray>(detections_path(settings)));
    }
}

DetectionSpool::~DetectionSpool() = default;

void DetectionSpool::add(const PhotonTable& rows) {
    if (rows.rows() == 0) {
        return;
    }
    finish_writing();
    // The device would wait for the disk, so the rows are written while it goes on.
    writing_ = std::async(std::launch::async, [this, rows] {
        const auto batch = detection_arrays(scene_, rows, settings_);
        parallel_for(scratch_.size(),
                     [&](std::size_t index) { scratch_[index]->append(batch.arrays[index].second.bytes); });
    });
    rows_ += rows.rows();
    check_format(rows.photons.back() + 1);
}

void DetectionSpool::finish_writing() {
    if (writing_.valid()) {
        writing_.get();
    }
}

void DetectionSpool::check_format(std::uint64_t photons_done) const {
    // Photons are independent, so the rate so far holds for the rest, to within its counting error.
    constexpr double standard_errors = 7;
    const auto seen = static_cast<double>(rows_);
    const double still_to_run =
        settings_.open_ended ? 0 : static_cast<double>(scene_.photons) / static_cast<double>(photons_done) - 1;
    const double to_come = std::max(seen - standard_errors * std::sqrt(seen), 0.0) * std::max(still_to_run, 0.0);
    const auto fewest = std::min(rows_ + static_cast<std::uint64_t>(to_come),
                                 scene_.recording.stop_after_detections.value_or(UINT64_MAX));
    if (is_jdata(settings_.format)) {
        for (const auto bytes : row_bytes_) {
            check_compressible(settings_.compression, checked_product({bytes, fewest}));
        }
    } else if (fewest > UINT32_MAX) {
        throw InputError(
            "{} of the first {} photons were detected, so the run would have more than the {} rows that a .mch file "
            "can count; use -F bnii or -F jnii, fewer photons, or -d 0 with --summary",
            rows_, photons_done, UINT32_MAX);
    }
}

RowArrays DetectionSpool::arrays() {
    finish_writing();
    RowArrays rows{rows_, layout_.arrays};
    for (std::size_t index = 0; index < scratch_.size(); ++index) {
        JDataArray& array = rows.arrays[index].second;
        array.shape.front() = rows_;
        array.bytes = {scratch_[index]->size(),
                       [scratch = scratch_[index].get()](std::uint64_t offset, std::span<std::byte> piece) {
                           scratch->read(offset, piece);
                       }};
    }
    return rows;
}

}  // namespace mcxcl
