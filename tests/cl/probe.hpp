// Calls device functions through the kernels of probes.cl.
#pragma once

#include <array>
#include <bit>
#include <random>

#include "kernel_source.hpp"
#include "simulated_scenes.hpp"

/// In the order of the switch in probes.cl.
enum class Probe : std::uint32_t {
    elementary,
    random,
    variates,
    absorption,
    deflection,
    turning,
    fresnel,
    approach,
    across,
    interpolate
};

/// A word that is a float or an integer, as the function at hand has it.
struct Cell {
    std::uint32_t bits = 0;

    Cell() = default;
    Cell(double value) : bits(std::bit_cast<std::uint32_t>(static_cast<float>(value))) {}
    Cell(std::uint32_t value) : bits(value) {}

    [[nodiscard]] double real() const { return std::bit_cast<float>(bits); }
};

using Row = std::array<Cell, 8>;

/// Each test runs on the device's tuned path and on the portable one.
inline const std::vector<mcxcl::Tuning> both_paths{{}, {.lanes = 4, .portable = true}};

inline mcxcl::ProgramSource probe_source(const mcxcl::Tuning& tuning) {
    auto source = transport_source(shared_context(), block_scene({2, 2, 2}, {}, 1), tuning);
    source.switches["SIGNED_WEIGHTS"] = 1;
    source.files.back() = std::filesystem::absolute("tests/cl/probes.cl").string();
    return source;
}

inline mcxcl::Buffer rows_on_device(const std::vector<Row>& rows) {
    mcxcl::Buffer buffer(shared_context(), "rows", rows.size(), sizeof(Row));
    buffer.write(rows);
    return buffer;
}

inline std::vector<Row> evaluate(const mcxcl::Tuning& tuning, Probe function, const std::vector<Row>& rows) {
    std::vector<Row> results(rows.size());
    const auto inputs = rows_on_device(rows);
    const auto outputs = rows_on_device(results);
    mcxcl::Kernel(shared_context(), probe_source(tuning), "probe").launch({rows.size(), 1}, function, inputs, outputs);
    outputs.read(results);
    return results;
}

/// Seeded rows from `make`, which gets a function that draws uniformly between two bounds.
template <typename Make>
std::vector<Row> random_rows(std::size_t count, Make make) {
    std::mt19937 generator(7);
    const auto uniform = [&](double low, double high) { return std::uniform_real_distribution(low, high)(generator); };
    std::vector<Row> rows(count);
    for (auto& row : rows) {
        row = make(uniform);
    }
    return rows;
}
