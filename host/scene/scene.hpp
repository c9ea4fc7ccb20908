// What to simulate, as plain values. Lengths are in voxel edges, with the grid's corner at (0, 0, 0).
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "replay.hpp"
#include "volume.hpp"

namespace mcxcl {

using Vector3 = std::array<float, 3>;
using Vector4 = std::array<float, 4>;

inline constexpr double light_speed = 299792458000.0;  ///< mm/s

struct Emitter {
    Vector3 position{};
    float weight = 1;            ///< not zero
    Vector3 direction{0, 0, 1};  ///< of any length but zero
    float focal_length = 0;      ///< NaN is isotropic, -infinity Lambertian, 0 and +infinity collimated
    Vector4 param1{};
    Vector4 param2{};
};

struct Source {
    std::string type = "pencil";  ///< names a file of cl/sources
    std::vector<Emitter> emitters{Emitter{}};
    /// 0 sums all emitters, -1 keeps a field for each, and k > 0 uses only the k-th.
    int selection = 0;
    std::uint32_t pattern_count = 1;   ///< more than one share each photon
    std::vector<float> patterns;       ///< pattern fastest, then x, y and z
    std::vector<float> launch_angles;  ///< optional inverse distribution of the polar angle, in units of pi
    /// The last so many emitters stand for the detectors. Whatever the type, each is a disk of radius param1[0].
    std::uint32_t detector_emitters = 0;

    [[nodiscard]] std::span<const Emitter> active_emitters() const;
};

struct Detector {
    Vector3 position{};
    float radius = 0;  ///< a negative radius hides what it covers from later detectors
};

enum class Boundary : std::uint8_t {
    usual,  ///< fresnel if the scene reflects, else absorbing
    fresnel,
    absorbing,
    mirror,
    cyclic,
};

struct Face {
    Boundary boundary = Boundary::usual;
    bool detects = false;
};

/// Gate k covers [start + k width, start + (k + 1) width), in seconds.
struct Gates {
    double start = 0;
    double width = 5e-9;
    std::uint32_t count = 1;
};

/// Checkpoints depend on the numbers, so a new one goes last.
enum class Quantity : std::uint8_t {
    fluence_rate,
    fluence,
    energy,
    path_length,
    // The replay sums: means over the detected photons, by their final weights, in the gate of their arrival.
    mean_path,
    mean_scatters,
    mean_momentum,
    timed_path,       ///< times the time of flight T
    timed_scatters,   ///< times T
    phased_path,      ///< times -exp(i omega T)
    phased_scatters,  ///< times exp(i omega T)
};

[[nodiscard]] constexpr bool is_replay_sum(Quantity quantity) {
    return quantity >= Quantity::mean_path && quantity <= Quantity::phased_scatters;
}

/// Whether a replay sum is over scattering events, and not along paths.
[[nodiscard]] constexpr bool sums_events(Quantity quantity) {
    using enum Quantity;
    return quantity == mean_scatters || quantity == mean_momentum || quantity == timed_scatters ||
           quantity == phased_scatters;
}

[[nodiscard]] constexpr bool is_timed(Quantity quantity) {
    return quantity == Quantity::timed_path || quantity == Quantity::timed_scatters;
}

[[nodiscard]] constexpr bool is_phased(Quantity quantity) {
    return quantity == Quantity::phased_path || quantity == Quantity::phased_scatters;
}

/// What an adjoint Jacobian is the derivative by.
enum class AdjointKind : std::uint8_t { mua, diffusion, mus, reduced_mus };

enum class Normalization : std::uint8_t { none, all, except_reflectance };

/// The groups of cells in a detected photon's row, in order. The values are the bits of MCX's `SaveDataMask`.
enum RecordField : std::uint32_t {
    record_detector = 1,
    record_scatter_counts = 2,
    record_partial_paths = 4,
    record_momentum = 8,
    record_exit_position = 16,
    record_exit_direction = 32,
    record_launch_weight = 64,
    record_stokes = 128,  ///< only with polarised light
};

/// Asks for each detector's field autocorrelation, g1.
struct Correlation {
    std::vector<double> brownian;  ///< each medium's coefficient of diffusion, from medium 1 on, in mm^2/s
    std::vector<double> lags;      ///< in s
};

/// The spheres that scatter in one medium. The medium's own n is that of their host.
struct Suspension {
    double radius = 1;  ///< um
    double index = 1;
};

struct Polarization {
    std::vector<Suspension> suspensions;  ///< from medium 1 on; they set the angles, and the media's g is only reported
    Vector4 stokes{1, 0, 0, 0};           ///< at launch, with I > 0 and Q^2 + U^2 + V^2 <= I^2
};

struct Recording {
    bool volume = true;
    Quantity quantity = Quantity::fluence_rate;
    Normalization normalization = Normalization::all;
    /// Of all sources together, in W. It turns the volume into W/cm^2, or W/cm^3 if the quantity is energy.
    std::optional<double> power;
    bool reflectance = false;  ///< escaping weight, negated, in the label-0 voxel that it enters
    bool detections = true;
    std::uint32_t fields = record_detector | record_partial_paths;
    std::optional<std::uint64_t> stop_after_detections;
    /// The bins of each detector's time-of-flight curve, which spans all gates. Unset: the gates, or 100 if just one.
    std::optional<std::uint32_t> time_bins;
    std::uint64_t trajectory_points = 0;  ///< the most to keep; 0 records none
    /// Made at output, from the fluence of each emitter apart. The source then has detector_emitters.
    std::vector<AdjointKind> adjoint;
    std::optional<Correlation> correlation;
};

struct Scene {
    Volume volume;
    double voxel_size = 1;      ///< mm
    std::vector<Medium> media;  ///< row 0 is the outside, of which only n matters
    /// Optional quantiles of the scattering cosine, without the ends -1 and 1. They replace g in all media.
    std::vector<float> phase_table;
    std::optional<std::uint32_t> isotropic_after;  ///< scatterings before the similarity approximation sets in

    std::optional<Polarization> polarization;

    Source source;
    double wavelength = 0;  ///< in a vacuum, nm; for polarised light and correlation
    double frequency = 0;   ///< of the source's modulation, Hz
    std::vector<Detector> detectors;
    std::array<Face, 6> faces{};  ///< -x, -y, -z, +x, +y, +z
    Gates gates;

    bool reflect = true;
    bool specular = false;
    bool time_before_entry = true;
    float roulette_weight = 0;

    Recording recording;
    std::uint64_t photons = 1'000'000;
    std::uint32_t seed = 1648335518;
    std::optional<Replay> replay;  ///< never with roulette, shared patterns, or media that vary by voxel

    /// Whether there is a detector or a detecting face.
    [[nodiscard]] bool has_detectors() const;
    /// Whether the rows of detected photons are recorded.
    [[nodiscard]] bool detects() const;
    /// Whether the volume output has an imaginary part.
    [[nodiscard]] bool is_complex() const;
    /// Where the generator of the run's photon of this number starts.
    [[nodiscard]] PhotonOrigin origin_of(std::uint64_t photon) const;
    /// The axis of a two-dimensional scene: the only one of length 1.
    [[nodiscard]] std::optional<int> flat_axis() const;
};

}  // namespace mcxcl
