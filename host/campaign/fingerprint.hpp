// Hashes that tell whether two results may be added, and whether a file is whole.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "scene.hpp"

namespace mcxcl {

/// XXH3's 128 bits, the low half first.
using Digest = std::array<std::uint64_t, 2>;

class Hasher {
public:
    Hasher();
    Hasher(const Hasher&) = delete;
    Hasher& operator=(const Hasher&) = delete;
    ~Hasher();

    void add(std::span<const std::byte> bytes);
    /// Of all bytes so far. More may follow.
    [[nodiscard]] Digest digest() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

struct Fingerprint {
    /// All that a photon's path and tallies depend on: not the photon count, nor what is applied only at output.
    Digest scene{};
    Digest kernels{};

    bool operator==(const Fingerprint&) const = default;
};

Fingerprint fingerprint_of(const Scene& scene, const std::filesystem::path& kernel_directory);

/// Whether none of the kernels that the scene needs has been edited or added.
bool runs_shipped_kernels(const Scene& scene, const std::filesystem::path& kernel_directory);

}  // namespace mcxcl
