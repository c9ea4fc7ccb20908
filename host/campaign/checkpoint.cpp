#include "checkpoint.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <utility>

#include "error.hpp"

namespace mcxcl {

namespace {

using Magic = std::array<char, 8>;
constexpr Magic checkpoint_magic{'M', 'C', 'X', 'C', 'L', 'C', 'K', 'P'};
constexpr std::uint8_t voxel_errors_flag = 1;
constexpr std::uint8_t shipped_kernels_flag = 2;

/// Format version 1 has no flag for shipped kernels. These are the hashes of its own, for each type of source.
constexpr std::array<Digest, 18> first_shipped_kernels{{
    {0x03bb98592c8f66f2, 0xb6fc60f63150cc4d},  // arcsine
    {0xd3e6bc9c146e1f8f, 0x091285b6c5c25cd0},  // cone
    {0xc2e1857c2f1ceea5, 0xf518f7d7106cf793},  // disk
    {0xa26c2b3f1329e494, 0xa2ddde0007f92b17},  // fourier
    {0xa036bbb3c7bd8649, 0xd2255b27ab858550},  // fourierx
    {0x733e3f934de60eb0, 0xe8d1a2469525e191},  // fourierx2d
    {0x26ecd308500aa59b, 0x044437f754b78bd1},  // gaussian
    {0x2202c230b4f36bd9, 0xc746460ac7c98627},  // hyperboloid
    {0x4ef55d7ad6fcc718, 0xd10ab897bbcbe449},  // isotropic
    {0xdd897dc29a4f1b15, 0xb0ca3b4cb2f9a4b2},  // line
    {0x342833371a75784f, 0x08e390c41173d52e},  // pattern
    {0xb9e1d40c143b63d5, 0xe94c8fd1ef44fb8b},  // pattern3d
    {0x3df4c7cda4914647, 0xd0af1ebf2c4838ba},  // pencil
    {0xc5e5288ab82989ed, 0xec7e94c5d73314ab},  // pencilarray
    {0xe16185684eac4b41, 0x82467e86b3272afd},  // planar
    {0x4eba501372f40529, 0x002fac2186b54018},  // ring
    {0xde903ef1b863a8ad, 0x5f407db225970b50},  // slit
    {0xd6fb132afb0373d0, 0x6030037cd025d2a4},  // zgaussian
}};

std::filesystem::path beside(const std::filesystem::path& path, const char* ending) {
    return std::filesystem::weakly_canonical(path) += ending;
}

class StoredFile {
public:
    explicit StoredFile(std::filesystem::path path) : path_(std::move(path)), stream_(path_, std::ios::binary) {
        if (!stream_) {
            throw FileError("cannot read the checkpoint {}: {}", path_.string(),
                            std::generic_category().message(errno));
        }
    }

    Decoder decoder() {
        return {[this](std::span<std::byte> bytes) {
                    require(stream_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)).good(),
                            "is cut short");
                },
                version_};
    }

    Digest digest_of_next(std::uint64_t count) {
        Hasher hasher;
        std::vector<std::byte> piece;
        for (; count > 0; count -= piece.size()) {
            piece.resize(std::min<std::uint64_t>(count, mebibyte));
            decoder().read(piece);
            hasher.add(piece);
        }
        return hasher.digest();
    }

    void require(bool holds, std::string_view otherwise) const {
        if (!holds) {
            throw InputError("cannot resume: {} {}. It is left as it is", path_.string(), otherwise);
        }
    }

    void require_digest(const Digest& found, const Digest& expected) const {
        require(found == expected, "is damaged, as its checksum shows");
    }

    /// Returns the seed.
    std::uint32_t read_header() {
        const auto in = decoder();
        require(in.next<Magic>() == checkpoint_magic, "is no checkpoint of mcx-cl");
        in.get(version_);
        require(version_ >= 1 && version_ <= format_version,
                fmt::format("has format version {}, but this mcx-cl reads 1 to {}", version_, format_version));
        return in.next<std::uint32_t>();
    }

private:
    std::filesystem::path path_;
    std::ifstream stream_;
    std::uint32_t version_ = format_version;
};

void check_whole(const std::filesystem::path& path) {
    StoredFile file(path);
    const auto size = std::filesystem::file_size(path);
    const auto found = file.digest_of_next(size - std::min<std::uint64_t>(size, sizeof(Digest)));
    file.require_digest(found, file.decoder().next<Digest>());
}

void check_identity(StoredFile& file, const RunIdentity& identity) {
    const auto in = file.decoder();
    const auto fingerprint = in.next<Fingerprint>();
    file.require(fingerprint.scene == identity.fingerprint.scene,
                 "is of another scene; only the photon count, the devices and the form of the output may change");
    const auto flags = in.next<std::uint8_t>();
    const bool were_shipped =
        (flags & shipped_kernels_flag) != 0 || std::ranges::count(first_shipped_kernels, fingerprint.kernels) > 0;
    file.require(
        fingerprint.kernels == identity.fingerprint.kernels || (were_shipped && identity.has_shipped_kernels),
        were_shipped
            ? "was made by other kernels: those were as shipped, and these are edited"
            : "was made by other kernels, which were edited; use the same version of mcx-cl, and the same cl folder");
    const bool has_errors = (flags & voxel_errors_flag) != 0;
    file.require(has_errors == identity.has_voxel_errors,
                 has_errors ? "was made with standard errors, so they must be asked for again"
                            : "was made without standard errors, which cannot be added later");
    const bool has_region = in.next<std::uint8_t>() != 0;
    const auto region = in.next<Region>();
    file.require((has_region ? std::optional(region) : std::nullopt) == identity.region,
                 "was not made with the same target region");
}

void read_rows(const std::filesystem::path& path, std::uint32_t columns, std::uint64_t bytes, const Digest& digest,
               const RowSink& take_rows) {
    constexpr std::size_t cells_at_once = 1U << 20;
    StoredFile file(path);
    file.require_digest(StoredFile(path).digest_of_next(bytes), digest);
    const auto in = file.decoder();
    std::vector<std::uint32_t> row(columns);
    PhotonTable rows{.columns = columns};
    for (auto left = bytes / (sizeof(std::uint64_t) + std::span(row).size_bytes()); left > 0; --left) {
        const auto photon = in.next<std::uint64_t>();
        in.read(std::as_writable_bytes(std::span(row)));
        rows.append(photon, row);
        if (left == 1 || rows.cells.size() >= cells_at_once) {
            take_rows(rows);
            rows.truncate(0);
        }
    }
}

}  // namespace

std::uint32_t checkpoint_seed(const std::filesystem::path& path) {
    return StoredFile(path).read_header();
}

void read_checkpoint(const std::filesystem::path& path, const RunIdentity& identity, RunState& state,
                     const RowSink& take_rows) {
    StoredFile file(path);
    file.read_header();
    check_whole(path);
    check_identity(file, identity);
    const auto in = file.decoder();
    std::uint32_t columns = 0;
    std::uint64_t rows_bytes = 0;
    Digest rows_digest{};
    in.get(columns, rows_bytes, rows_digest, state.next_check, state.total, state.region_total);
    state.voxel_batches.load(in);
    state.region_batches.load(in);
    if (rows_bytes > 0) {
        read_rows(beside(path, ".rows"), columns, rows_bytes, rows_digest, take_rows);
    }
}

CheckpointWriter::CheckpointWriter(std::filesystem::path path, const RunIdentity& identity)
    : path_(std::move(path)), lock_(beside(path_, ".lock")), identity_(identity) {}

void CheckpointWriter::add_rows(const PhotonTable& rows, bool on_disk) {
    if (rows.rows() == 0) {
        return;
    }
    columns_ = rows.columns;
    std::vector<std::byte> bytes(std::span(rows.photons).size_bytes() + std::span(rows.cells).size_bytes());
    auto* next = bytes.data();
    for (std::size_t row = 0; row < rows.rows(); ++row) {
        next = std::ranges::copy(std::as_bytes(std::span(&rows.photons[row], 1)), next).out;
        next = std::ranges::copy(std::as_bytes(rows.row(row)), next).out;
    }
    if (!on_disk) {
        if (!rows_file_) {
            rows_file_ = std::make_unique<DurableFile>(beside(path_, ".rows"), rows_bytes_);
        }
        rows_file_->write(bytes);
    }
    rows_hash_.add(bytes);
    rows_bytes_ += bytes.size();
}

void CheckpointWriter::save(const RunState& state) {
    if (rows_file_) {
        rows_file_->sync();
    }
    // With one fixed name, killed runs leave at most one such file behind.
    const auto temporary = beside(path_, ".part");
    try {
        DurableFile file(temporary);
        Hasher hasher;
        const Encoder out{[&](std::span<const std::byte> bytes) {
            hasher.add(bytes);
            file.write(bytes);
        }};
        const auto flags = static_cast<std::uint8_t>((identity_.has_voxel_errors ? voxel_errors_flag : 0) |
                                                     (identity_.has_shipped_kernels ? shipped_kernels_flag : 0));
        out.put(checkpoint_magic, format_version, identity_.seed, identity_.fingerprint, flags,
                identity_.region.has_value(), identity_.region.value_or(Region{}));
        out.put(columns_, rows_bytes_, rows_hash_.digest(), state.next_check, state.total, state.region_total);
        state.voxel_batches.save(out);
        state.region_batches.save(out);
        out.put(hasher.digest());
        file.replace(beside(path_, ""));
    } catch (const FileError& error) {
        std::error_code ignored;
        std::filesystem::remove(temporary, ignored);
        throw FileError("{}{}", error.what(),
                        std::filesystem::exists(path_, ignored) ? ". The last checkpoint is whole" : "");
    }
}

}  // namespace mcxcl
