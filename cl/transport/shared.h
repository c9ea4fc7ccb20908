// What the host and the kernels both read. This file is C++ and OpenCL C at once; a change here needs a C++ build.
// Lengths are in voxel edges, and times in the edges that light would cover in a vacuum.
#ifndef __cplusplus
typedef uint Word;
typedef ulong Count;
typedef long Sum;
#else
#pragma once

#include <cmath>
#include <cstdint>

namespace mcxcl::kernel {
using Word = std::uint32_t;
using Count = std::uint64_t;
using Sum = std::int64_t;
using std::fma;
#endif

// NOLINTBEGIN(modernize-*)

enum { BOUNDARY_FRESNEL, BOUNDARY_ABSORBING, BOUNDARY_MIRROR, BOUNDARY_CYCLIC };

// The first word of a record in the arena.
enum { RECORD_PARKED, RECORD_DETECTED, RECORD_POINT };

enum { FAULT_NONE, FAULT_SOURCE_MISSES, FAULT_SOURCE_WEIGHT, FAULT_TRAPPED, FAULT_STRAYED };

enum {
    // A tally cell is three words, whose quanta are these powers of two.
    FINE_EXPONENT = -49,
    COARSE_EXPONENT = -26,
    DEPOSITED_EXPONENT = 10,
    LEDGER_EXPONENT = -30,
    CLOCK_EXPONENT = -28,  // the clock is an integer, so that short legs count in full however late they come
    MARKED_WORDS = 1024,   // the tally words that share a mark
    HARVEST_RUN = 64,      // the most tally values in one harvested record
    LAUNCH_ATTEMPTS = 1 << 17,
    POINT_CELLS = 6,
    NO_COLUMN = -1,
    FACE_DETECTOR = -1,
    QUEUED_DEPOSITS = 16,  // that each work-item of a GPU may hold back
    SHORT_LABEL_BITS = 4,  // of a label that shares its byte with a clearance
    BRICK = 8,
    SUMMARIZED_VOXELS = 64,
    LARGEST_GROUP = 64,  // of work-items
    SPLIT_UNIT = 32767,
};

typedef struct {
    int x, y, z, gate;
} Place;

// A photon between launches, or parked. Its record follows, and then the cells of its detection row.
typedef struct {
    Word kind;
    Place place;   // in the whole grid; valid only while parked
    int detector;  // valid only once detected
} Slot;

// The cells of the detection row follow.
typedef struct {
    Word kind;
    Word photon;   // counted from Job.first_photon
    int detector;  // from 1, or FACE_DETECTOR
    float weight, time;
} Detection;

typedef struct {
    Word kind;
    Word photon;
    Word cells[POINT_CELLS];
} TrajectoryPoint;

typedef struct {
    float mua, mus, g, n;
} Optics;

typedef struct {
    float position[3], weight;
    float direction[3], focal_length;
    float param1[4], param2[4];
} EmitterData;

typedef struct {
    float x, y, z, radius;
} Sphere;

typedef struct {
    unsigned short label, other, share, unused;
} MixedVoxel;

// The normal and the offset of the plane count in units of 1 / SPLIT_UNIT.
typedef struct {
    unsigned short lower, upper;
    short normal[3], offset;
} SplitVoxel;

// A range of scattering angles for polarised light. A draw of this bin keeps it with the probability `share`, and
// otherwise takes bin number `alias`. The elements of the matrix are means over the bin, over that of s11.
typedef struct {
    float share, alias;
    float least_cosine, width;
    float s12, s33, s34, unused;
} MieBin;

// How a replayed photon will end: its detector, the optical depth of its absorption, and its time.
typedef struct {
    int detector;
    float depth, time;
} Arrival;

static inline Arrival after_path(Arrival arrival, Optics medium, float path) {
    const Arrival later = {arrival.detector, fma(medium.mua, path, arrival.depth), fma(medium.n, path, arrival.time)};
    return later;
}

typedef struct {
    Word number_low, number_high, seed;
    Arrival arrival;
} StoredPhoton;

typedef struct {
    Sum launched, roulette_gains, absorbed, escaped, timed_out, roulette_losses;
} Ledger;

// What a work-item keeps between launches.
typedef struct {
    Ledger ledger;
    Word next_photon, end_photon;  // claimed and not yet launched
} Worker;

// The host clears this before each launch.
typedef struct {
    Word tickets_taken;
    Word unused[31];  // keeps the rest off the counter's cache line
    Word stop;
    Word busy_workers;
    Word oldest_photon_inverted;  // the lowest number among their photons, with all bits flipped
    Word blocked_workers;         // stopped early by a full arena
    Word deposited;               // no less than all that was added to the tallies, in units of 2^DEPOSITED_EXPONENT
    Word fault;
    Word lit_emitters, dark_draws, dark_emitter;
} Status;

// The part of the grid and of the gates that is on the device. Its arrays have a border of one voxel at least.
// They are made of bricks of 2 x 2 x 2 voxels, so that a photon stays longer in one line of the cache.
typedef struct {
    Place origin, size;
    Word row, plane, voxels;    // the strides from brick to brick along y and z, and the arrays' length
    Word next_row, next_plane;  // the steps from the end of a brick into the next one along y and z
} Window;

// The coordinates count from the border.
static inline Word voxel_index(Window window, Word x, Word y, Word z) {
    return z / 2 * window.plane + y / 2 * window.row + x / 2 * BRICK + z % 2 * 4 + y % 2 * 2 + x % 2;
}

// One buffer holds all coarse words, then all fine words, then all carry words. Another holds the hot copies.
// A cell has one value for each pattern, or two if they are complex.
typedef struct {
    Word cells;
    Word cell_values;
    Word hot_first, hot_cells, hot_copies;
    Word hot_copies_private;  // each belongs to one work-item
} TallyLayout;

// A piece of one row of the window. A layer is one gate of one slab; `first` and `count` are in values.
typedef struct {
    Word first, count, y, z, layer;
} HarvestRun;

static inline HarvestRun harvest_run(Window window, Word cell_values, Word run) {
    const Word row_values = window.size.x * cell_values;
    const Word runs_per_row = (row_values + HARVEST_RUN - 1) / HARVEST_RUN;
    const Word row = run / runs_per_row;
    const Word first = run % runs_per_row * HARVEST_RUN;
    const Word rest = row_values - first;
    const HarvestRun part = {first, rest < HARVEST_RUN ? rest : (Word)HARVEST_RUN, row % window.size.y,
                             row / window.size.y % window.size.z, row / window.size.y / window.size.z};
    return part;
}

// Where each group of cells starts in a detection row. Groups that only the host's sums need come last.
typedef struct {
    int detector, scatter_counts, partial_paths, momentum, exit_position, exit_direction, launch_weight, stokes;
    int replay;  // the photon's slab, and the weight that it is replayed with
    int count;
} Columns;

typedef struct {
    Count first_photon;
    Sum first_gate_end, gate_width;
    Sum trapped_time;  // at which a photon is taken never to end
    Word seed;

    // This launch. A ticket is a new photon's number or, when resuming, an index into the inbox.
    Word first_ticket, tickets, tickets_per_claim, resuming;
    Word workers, passes, patience, scatters_per_pass, crossings_per_pass;
    Word traced_photons;
    Word lit_emitters;  // bit k: an emitter whose number is k modulo 32 is known to reach the tissue

    Place grid;  // the voxels along each axis, and the gates
    Window window;
    Word chunked;
    TallyLayout tally;
    // In each copy, 64-bit sums of what each medium absorbed. Those of each shared pattern follow or, if the detectors
    // are sources, what each emitter launched.
    Word medium_count, energy_columns, energy_copies;

    int first_gate;  // that of time zero; -1 is the time before the gates

    Word boundaries;  // two bits for each face
    Word detecting_faces, detector_count;
    Columns columns;
    Word reflect, specular, time_before_entry;
    float outside_index, roulette_weight, weight_unit;
    Word emitter_count, first_detector_emitter, emitters_apart, pattern_count, launch_angle_count, phase_count;
    Word mie_bin_count;  // of each medium
    Word isotropic_after;
    int flat_axis;
    int replayed_detector;
    float turns_per_edge;     // of the modulation, while light covers one edge in a vacuum
    float inverse_time_unit;  // of replay sums that have a time in them
    float stokes_q, stokes_u, stokes_v;
} Job;

// NOLINTEND(modernize-*)

#ifdef __cplusplus
}  // namespace mcxcl::kernel
#endif
