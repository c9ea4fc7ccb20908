#include "photon_file.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <nlohmann/json.hpp>

#include "error.hpp"
#include "photon_header.hpp"
#include "provenance.hpp"

namespace mcxcl {

namespace {

using Cell = std::uint32_t;

std::int64_t whole_number(Cell cell) {
    return static_cast<std::int64_t>(std::bit_cast<float>(cell));
}

Cell as_integer(Cell cell) {
    return static_cast<Cell>(whole_number(cell));
}

Cell packed_source(Cell cell) {
    return static_cast<Cell>((whole_number(cell) + 1) / source_step);
}

Cell packed_detector(Cell cell) {
    return static_cast<Cell>(whole_number(cell) - source_step * packed_source(cell));
}

/// Some adjacent columns of a table, as one JData array.
struct ColumnGroup {
    const char* key;
    std::string_view type;
    std::uint32_t first;
    std::uint32_t count;
    Cell (*convert)(Cell) = nullptr;

    [[nodiscard]] JDataArray array(const PhotonTable& table) const {
        const auto fill = [&table, group = *this](std::uint64_t start, std::span<Cell> cells) {
            // Copies, which the stores below cannot alias.
            const std::size_t width = group.count;
            const std::size_t others = table.columns - width;
            const Cell* const values = table.cells.data() + group.first;
            auto place = start + start / width * others;
            auto column = start % width;
            for (auto& cell : cells) {
                cell = values[place++];
                if (++column == width) {
                    column = 0;
                    place += others;
                }
            }
            if (group.convert != nullptr) {
                std::ranges::transform(cells, cells.begin(), group.convert);
            }
        };
        return {type, {table.rows(), count}, false, generated_source<Cell>(table.rows() * count, fill)};
    }
};

std::vector<ColumnGroup> detection_groups(const Scene& scene) {
    std::vector<ColumnGroup> groups;
    std::uint32_t column = 0;
    const auto add = [&](RecordField field, const char* key, std::string_view type, Cell (*convert)(Cell) = nullptr) {
        if (const auto count = field_columns(scene, field); count > 0) {
            groups.push_back({key, type, column, count, convert});
            column += count;
        }
    };
    const bool packed = scene.source.active_emitters().size() > 1;
    add(record_detector, "detid", std::ranges::any_of(scene.faces, &Face::detects) ? "int32" : "uint32",
        packed ? packed_detector : as_integer);
    if (packed && column > 0) {
        groups.push_back({"srcid", "uint32", 0, 1, packed_source});
    }
    add(record_scatter_counts, "nscat", "uint32");
    add(record_partial_paths, "ppath", "single");
    add(record_momentum, "mom", "single");
    add(record_exit_position, "p", "single");
    add(record_exit_direction, "v", "single");
    add(record_launch_weight, "w0", scene.source.pattern_count > 1 ? "uint32" : "single");
    add(record_stokes, "s", "single");
    return groups;
}

JDataArray seed_array(const Scene& scene, const PhotonTable& table) {
    const auto fill = [&scene, &table](std::uint64_t row, std::span<PhotonSeed> seeds) {
        for (auto& seed : seeds) {
            const auto origin = scene.origin_of(table.photons[row++]);
            seed = {origin.number, origin.seed};
        }
    };
    return {"uint8", {table.rows(), sizeof(PhotonSeed)}, false, generated_source<PhotonSeed>(table.rows(), fill)};
}

RowArrays row_arrays(const PhotonTable& table, const std::vector<ColumnGroup>& groups, const OutputSettings& settings) {
    RowArrays rows{table.rows()};
    if (!is_jdata(settings.format)) {
        const auto cells = source_of(std::as_bytes(std::span(table.cells)));
        rows.arrays.emplace_back("", JDataArray{"uint32", {table.rows(), table.columns}, false, cells});
        return rows;
    }
    for (const auto& group : groups) {
        rows.arrays.emplace_back(group.key, group.array(table));
    }
    return rows;
}

/// One file's content, in either form.
struct PhotonRows {
    const RowArrays& table;
    PhotonHeader header;
    const char* key;
    Provenance provenance;
};

void write_binary_rows(const PhotonRows& rows, std::ostream& stream) {
    if (rows.table.count != rows.header.rows) {
        throw FileError("{} rows of {} are more than a .mch or .mct file can count; use -F jnii or -F bnii",
                        rows.table.count, rows.provenance.quantity);
    }
    write_bytes(stream, bytes_of(rows.header));
    for (const auto& entry : rows.table.arrays) {
        write_source(stream, entry.second.bytes);
    }
}

nlohmann::ordered_json photon_info(const Scene& scene, const Result& result, const OutputSettings& settings,
                                   const PhotonRows& rows) {
    auto media = nlohmann::ordered_json::array();
    for (const auto& medium : scene.media) {
        media.push_back({{"mua", medium.mua}, {"mus", medium.mus}, {"g", medium.g}, {"n", medium.n}});
    }
    const PhotonHeader& header = rows.header;
    // These counts have 64 bits, so they need none of the header's factors.
    const std::uint32_t repeat =
        header.repeat == settings.repeat && result.photons % header.repeat == 0 ? header.repeat : 1;
    return {{"Version", header.version},
            {"MediaNum", header.media},
            {"DetNum", header.detectors},
            {"ColumnNum", header.columns},
            {"TotalPhoton", result.photons / repeat},
            {"DetectedPhoton", rows.table.count},
            {"SavedPhoton", rows.table.count},
            {"LengthUnit", scene.voxel_size},
            {"SeedByte", header.seed_bytes},
            {"Normalizer", header.normalizer},
            {"Repeat", repeat},
            {"SrcNum", header.patterns},
            {"SaveDetFlag", header.fields},
            {"TotalSource", header.sources},
            {"Media", std::move(media)}};
}

void write_rows(const Scene& scene, const Result& result, const OutputSettings& settings, const PhotonRows& rows,
                std::ostream& stream) {
    if (!is_jdata(settings.format)) {
        write_binary_rows(rows, stream);
        return;
    }
    JDataWriter writer(settings.compression);
    auto arrays = nlohmann::ordered_json::object();
    for (const auto& [key, array] : rows.table.arrays) {
        arrays[key] = writer.embed(array);
    }
    write_tree(writer,
               {{"MCXData", {{"Info", photon_info(scene, result, settings, rows)}, {rows.key, arrays}}},
                {"_DataInfo_", data_info(rows.provenance, settings)}},
               settings, stream);
}

}  // namespace

RowArrays detection_arrays(const Scene& scene, const PhotonTable& table, const OutputSettings& settings) {
    auto rows = row_arrays(table, detection_groups(scene), settings);
    if (settings.save_seeds) {
        rows.arrays.emplace_back("seed", seed_array(scene, table));
    }
    return rows;
}

void write_detections(const Scene& scene, const Result& result, const OutputSettings& settings, const RowArrays& table,
                      std::ostream& stream) {
    const PhotonRows rows{table,
                          detection_header(scene, result, settings, table.count),
                          "PhotonData",
                          {"detected photons", "voxel edge", scene.seed}};
    write_rows(scene, result, settings, rows, stream);
}

void write_trajectories(const Scene& scene, const Result& result, const OutputSettings& settings,
                        std::ostream& stream) {
    const auto table = row_arrays(result.trajectories,
                                  {{"photonid", "uint32", 0, 1},
                                   {"p", "single", 1, 3},
                                   {"w0", "single", 4, 1},
                                   {"srcid", "uint32", 5, 1, as_integer}},
                                  settings);
    const PhotonRows rows{
        table, trajectory_header(scene, result, settings), "Trajectory", {"trajectories", "voxel edge", scene.seed}};
    write_rows(scene, result, settings, rows, stream);
}

}  // namespace mcxcl
