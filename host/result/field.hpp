// The volume output as exact integer sums.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "scene.hpp"
#include "wide_integer.hpp"

namespace mcxcl {

/// The axes of the volume output, fastest first: pattern, x, y, z, gate, detector, source, part.
struct FieldShape {
    std::uint32_t patterns = 1;
    Extent size{};
    std::uint32_t gates = 1;
    std::uint32_t detectors = 1;  ///< that a replay keeps apart
    std::uint32_t sources = 1;
    std::uint32_t parts = 1;  ///< 2 if complex: real, then imaginary

    /// A slab is all gates of one detector and source.
    [[nodiscard]] std::uint64_t slabs() const { return std::uint64_t{detectors} * sources; }
    [[nodiscard]] std::uint64_t cell_count() const;

    bool operator==(const FieldShape&) const = default;
};

FieldShape field_shape(const Scene& scene);

/// A long array of sums, which takes memory only for the pages that something was added to.
class Field {
public:
    /// A sum counts in units of 2^-fraction_bits.
    static constexpr int fraction_bits = 49;

    Field() : Field(0) {}
    explicit Field(std::uint64_t cell_count);
    Field(Field&&) noexcept;
    Field& operator=(Field&&) noexcept;
    ~Field();

    [[nodiscard]] std::uint64_t cell_count() const;
    /// Not while threads are adding.
    [[nodiscard]] std::uint64_t allocated_bytes() const;

    /// Starts to fetch memory for this many cells in the background, since a system takes long to hand out new pages.
    void prepare(std::uint64_t cells);

    /// Threads may add at once if their cells differ. Throws MemoryError when the host has no room for a page.
    void add(std::uint64_t first, std::span<const WideInteger> sums);
    /// Either field may be one without cells.
    void add(const Field& other);
    void add(Field&& other);

    /// Calls `take` with the first cell and the sums of each page that something was added to, in order.
    void visit(const std::function<void(std::uint64_t, std::span<const WideInteger>)>& take) const;
    void read(std::uint64_t first, std::span<WideInteger> sums) const;

    /// The sums of every `stride`-th cell from `first` on, with the unit applied.
    void read(std::uint64_t first, std::span<double> values, std::uint64_t stride = 1) const;
    /// True if these cells lie in pages that nothing was added to.
    [[nodiscard]] bool is_untouched(std::uint64_t first, std::uint64_t count) const;

    bool operator==(const Field& other) const;

private:
    struct Pages;
    std::unique_ptr<Pages> pages_;
};

}  // namespace mcxcl
