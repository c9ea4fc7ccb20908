#include "photon_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bjdata.hpp"
#include "host_memory.hpp"
#include "input_text.hpp"
#include "layered_settings.hpp"
#include "photon_header.hpp"
#include "photon_sieve.hpp"
#include "photon_table.hpp"
#include "setting_values.hpp"
#include "sizes.hpp"
#include "volume_files.hpp"

namespace mcxcl {

namespace {

void require_replay_data(bool has_seeds, bool has_paths) {
    if (!has_seeds) {
        throw InputError("the photons have no seeds; the first run needs -q 1");
    }
    if (!has_paths) {
        throw InputError("the photons have no partial paths; the first run needs P in -w");
    }
}

void require_same_scale(const Scene& scene, double media, double voxel_size) {
    if (media + 1 != static_cast<double>(scene.media.size())) {
        throw InputError("the photons went through {} media, but Domain.Media has {} after row 0", media,
                         scene.media.size() - 1);
    }
    if (!(std::abs(voxel_size / scene.voxel_size - 1) < 1e-7)) {
        throw InputError("the photons went through voxels of {:.7g} mm, but Domain.LengthUnit is {}", voxel_size,
                         scene.voxel_size);
    }
}

void read_bytes_at(std::istream& stream, std::uint64_t offset, std::span<std::byte> bytes) {
    stream.seekg(static_cast<std::streamoff>(offset));
    if (!stream.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
        throw InputError("it ends within the {} bytes from byte {} on, so it is cut short or holds no photons",
                         bytes.size(), offset);
    }
}

/// A header with its rows and seeds. A file may be several, end to end.
struct MchBlock {
    PhotonHeader header;
    std::uint64_t rows_start = 0;

    [[nodiscard]] std::uint64_t row_bytes() const { return header.columns * sizeof(float); }
    [[nodiscard]] std::uint64_t seeds_start() const { return rows_start + header.rows * row_bytes(); }
    [[nodiscard]] std::uint64_t end() const { return seeds_start() + header.rows * sizeof(PhotonSeed); }
};

MchBlock read_mch_block(std::istream& stream, std::uint64_t offset, std::uint64_t file_bytes, const Scene& scene) {
    MchBlock block{.rows_start = offset + sizeof(PhotonHeader)};
    auto& header = block.header;
    read_bytes_at(stream, offset, std::as_writable_bytes(std::span(&header, 1)));
    if (header.magic != PhotonHeader{}.magic || header.version != PhotonHeader{}.version) {
        throw InputError("byte {} does not begin the header of a .mch file, which is MCXH and version 1", offset);
    }
    require_replay_data(header.seed_bytes == sizeof(PhotonSeed), (header.fields & record_partial_paths) != 0);
    require_same_scale(scene, header.media, header.voxel_size);
    if (header.columns < PhotonSieve::first_path(header.fields, header.media) + header.media) {
        throw InputError("its rows have {} cells, too few for the fields that its header lists", header.columns);
    }
    if (header.rows > (file_bytes - block.rows_start) / (block.row_bytes() + sizeof(PhotonSeed))) {
        throw InputError("it is cut short: {} bytes do not hold the {} photons that its header counts", file_bytes,
                         header.rows);
    }
    return block;
}

StoredPhotons read_mch(std::istream& stream, const Scene& scene) {
    const auto file_bytes = bytes_left(stream);
    std::vector<MchBlock> blocks;
    std::uint64_t photons = 0;
    while (blocks.empty() || blocks.back().end() < file_bytes) {
        blocks.push_back(read_mch_block(stream, blocks.empty() ? 0 : blocks.back().end(), file_bytes, scene));
        photons += blocks.back().header.rows;
    }
    PhotonSieve sieve(scene, photons);
    std::vector<std::uint8_t> rows;
    std::vector<std::uint8_t> seeds;
    for (const auto& block : blocks) {
        const auto at_once = divide_up(256 * kibibyte, block.row_bytes());
        for (std::uint64_t first = 0; first < block.header.rows; first += at_once) {
            const auto count = std::min(at_once, block.header.rows - first);
            rows.resize(count * block.row_bytes());
            seeds.resize(count * sizeof(PhotonSeed));
            read_bytes_at(stream, block.rows_start + first * block.row_bytes(),
                          std::as_writable_bytes(std::span(rows)));
            read_bytes_at(stream, block.seeds_start() + first * sizeof(PhotonSeed),
                          std::as_writable_bytes(std::span(seeds)));
            sieve.add_rows(seeds, rows, block.header.fields);
        }
    }
    return std::move(sieve.kept);
}

/// The engine would find that the photons stray, but not why.
void require_same_media(const Scene& scene, const Json& rows) {
    for (std::size_t row = 1; rows.is_array() && row < std::min(rows.size(), scene.media.size()); ++row) {
        const auto& medium = scene.media[row];
        for (const auto& entry : {std::pair{"mus", medium.mus}, {"g", medium.g}, {"n", medium.n}}) {
            const auto& before = value_at(rows[row], entry.first);
            if (before.is_number() && std::abs(before.get<double>() - entry.second) > 1e-6 * std::abs(entry.second)) {
                throw InputError("the photons met {} = {:.7g} in medium {}, which now has {}; only mua may change",
                                 entry.first, before.get<double>(), row, entry.second);
            }
        }
    }
}

/// One of a JData file's arrays, with a row for each photon. Its text is freed.
NumericArray take_photon_array(Json& arrays, const char* key, std::uint64_t rows, std::uint64_t columns) {
    const auto path = member_path("MCXData.PhotonData", key);
    auto array = read_annotated(std::move(arrays[key]), path);
    if (array.count() != checked_product({rows, columns}) || (rows > 1 && array.shape.front() != rows && columns > 1)) {
        throw InvalidValue(path, "is {}, but must be {} x {}", fmt::join(array.shape, " x "), rows, columns);
    }
    return array;
}

std::uint64_t place_in(const NumericArray& array, std::uint64_t rows, std::uint64_t row, std::uint64_t column) {
    return array.first_index_fastest ? row + rows * column : array.count() / rows * row + column;
}

StoredPhotons read_photon_tree(Json tree, const Scene& scene) {
    if (!value_at(tree, "MCXData.PhotonData").is_object()) {
        throw InputError("it has no MCXData.PhotonData, so it holds no detected photons");
    }
    const auto info = [&](const char* key) {
        const auto path = member_path("MCXData.Info", key);
        return number_at(value_at(tree, path), path);
    };
    auto& arrays = tree["MCXData"]["PhotonData"];
    for (const auto* unused : {"srcid", "nscat", "mom", "p", "v", "w0", "s"}) {
        arrays.erase(unused);
    }
    require_replay_data(arrays.contains("seed"), arrays.contains("ppath"));
    require_same_scale(scene, info("MediaNum"), info("LengthUnit"));
    Interval{0, allowed::photons.most}.require("MCXData.Info.SavedPhoton", info("SavedPhoton"));
    const auto rows = static_cast<std::uint64_t>(info("SavedPhoton"));
    if (rows == 0) {
        return {};
    }
    const auto seeds = take_photon_array(arrays, "seed", rows, sizeof(PhotonSeed));
    const auto paths = take_photon_array(arrays, "ppath", rows, scene.media.size() - 1);
    const auto detectors = arrays.contains("detid") ? take_photon_array(arrays, "detid", rows, 1) : NumericArray{};
    if (names_of(seeds.element).bytes != 1) {
        throw InputError("its seeds are {}, but must be uint8", names_of(seeds.element).jdata);
    }
    PhotonSieve sieve(scene, rows);
    for (std::uint64_t row = 0; row < rows; ++row) {
        std::array<std::uint8_t, sizeof(PhotonSeed)> seed{};
        for (std::size_t byte = 0; byte < seed.size(); ++byte) {
            seed.at(byte) = seeds.bytes[place_in(seeds, rows, row, byte)];
        }
        sieve.add(seed.data(), detectors.bytes.empty() ? std::nullopt : std::optional(detectors[row]),
                  [&](std::size_t medium) { return paths[place_in(paths, rows, row, medium)]; });
    }
    // It comes after the seeds, whose complaint is the useful one for a file of MCX, which alters its media slightly.
    require_same_media(scene, value_at(tree, "MCXData.Info.Media"));
    return std::move(sieve.kept);
}

Json parse_photon_tree(std::istream& stream, bool is_binary) {
    const auto size = bytes_left(stream);
    require_host_memory(checked_product({size, is_binary ? 2U : 3U}), "reading the photon file");
    std::string bytes(size, '\0');
    read_bytes_at(stream, 0, std::as_writable_bytes(std::span(bytes)));
    Warnings ignored;
    return is_binary ? parse_bjdata(std::as_bytes(std::span(bytes))) : parse_json(bytes, "the text", ignored);
}

}  // namespace

bool names_photon_file(std::string_view text) {
    const auto name = lower_case(text);
    return name.find(".mch") != std::string::npos || name.find(".jd") != std::string::npos;
}

StoredPhotons read_photon_file(const std::filesystem::path& file, const Scene& scene) {
    auto stream = open_input(file);
    const auto name = lower_case(file.filename().string());
    if (name.find(".mch") != std::string::npos) {
        return read_mch(stream, scene);
    }
    return read_photon_tree(parse_photon_tree(stream, name.find(".jdb") != std::string::npos), scene);
}

StoredPhotons read_photon_arrays(const ArrayView& seeds, const ArrayView& records, const Scene& scene) {
    if (names_of(seeds.element).bytes != 1 || seeds.shape.size() != 2 || seeds.shape[0] != sizeof(PhotonSeed) ||
        !seeds.first_index_fastest) {
        throw InputError("seed is {} of shape ({}), but must be a number, or the seeds of a run: uint8 (16, n)",
                         names_of(seeds.element).jdata, fmt::join(seeds.shape, ", "));
    }
    require_replay_data(true, (scene.recording.fields & record_partial_paths) != 0);
    const std::vector<std::uint64_t> shape{detection_columns(scene), seeds.shape[1]};
    if (records.element != Element::f32 || records.shape != shape || !records.first_index_fastest) {
        throw InputError(
            "detphotons is {} of shape ({}), but with this savedetflag, prop and seed it must be single ({})",
            names_of(records.element).jdata, fmt::join(records.shape, ", "), fmt::join(shape, ", "));
    }
    PhotonSieve sieve(scene, shape[1]);
    sieve.add_rows(seeds.bytes, records.bytes, scene.recording.fields);
    return std::move(sieve.kept);
}

}  // namespace mcxcl
