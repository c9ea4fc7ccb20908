// What the host and the kernels both read. This file is C++ and OpenCL C at once; a change here needs a C++ build.
// Lengths are in voxel edges, and times in the edges that light would cover in a vacuum.
#ifndef __cplusplus
typedef uint Word;
typedef ulong Count;
typedef long Sum;
#else
#pragma once

#include <cstdint>

namespace mcxcl::kernel {
using Word = std::uint32_t;
using Count = std::uint64_t;
using Sum = std::int64_t;
#endif

// NOLINTBEGIN(modernize-*)

enum { BOUNDARY_FRESNEL, BOUNDARY_ABSORBING, BOUNDARY_MIRROR, BOUNDARY_CYCLIC };

// The first word of a record in the arena.
enum { RECORD_PARKED, RECORD_DETECTED, RECORD_POINT };

enum { FAULT_NONE, FAULT_SOURCE_MISSES, FAULT_SOURCE_WEIGHT, FAULT_TRAPPED };

enum {
    // A tally cell is three words, whose quanta are these powers of two.
    FINE_EXPONENT = -49,
    COARSE_EXPONENT = -26,
    CARRY_EXPONENT = COARSE_EXPONENT + 32,
    DEPOSITED_EXPONENT = 10,
    LEDGER_EXPONENT = -30,
    CLOCK_EXPONENT = -28,  // the clock is an integer, so that short legs count in full however late they come
    MARKED_WORDS = 1024,   // the tally words that share a mark
    HARVEST_RUN = 64,      // the most tally values in one harvested record
    LAUNCH_ATTEMPTS = 1 << 17,
    PHOTON_WORDS = 44,
    POINT_CELLS = 6,
    NO_COLUMN = -1,
    FACE_DETECTOR = -1,
};

typedef struct {
    int x, y, z, gate;
} Place;

// A photon between launches, or parked. The cells of its detection row follow.
typedef struct {
    Word kind;
    Place place;   // in the whole grid; valid only while parked
    int detector;  // valid only once detected
    Word photon[PHOTON_WORDS];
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
    Word blocked_workers;  // stopped early by a full arena
    Word deposited;        // no less than all that was added to the tallies, in units of 2^DEPOSITED_EXPONENT
    Word fault;
    Word lit_emitters, dark_draws, dark_emitter;
} Status;

// The part of the grid and of the gates that is on the device. Its arrays have a border of one voxel.
typedef struct {
    Place origin, size;
    Word row, plane, voxels;  // strides of the arrays, and their length
} Window;

// One buffer holds all coarse words, then all fine words, then all carry words. Another holds the hot copies.
// A cell has one value for each pattern.
typedef struct {
    Word cells;
    Word patterns;
    Word hot_first, hot_cells, hot_copies;
    Word hot_copies_private;  // each belongs to one work-item
} TallyLayout;

// A piece of one row of the window. A layer is one gate of one source; `first` and `count` are in values.
typedef struct {
    Word first, count, y, z, layer;
} HarvestRun;

static inline HarvestRun harvest_run(Window window, Word patterns, Word run) {
    const Word row_values = window.size.x * patterns;
    const Word runs_per_row = (row_values + HARVEST_RUN - 1) / HARVEST_RUN;
    const Word row = run / runs_per_row;
    const Word first = run % runs_per_row * HARVEST_RUN;
    const Word rest = row_values - first;
    const HarvestRun part = {first, rest < HARVEST_RUN ? rest : (Word)HARVEST_RUN, row % window.size.y,
                             row / window.size.y % window.size.z, row / window.size.y / window.size.z};
    return part;
}

static inline Word row_cell(Window window, HarvestRun part) {
    return part.layer * window.voxels + (part.z + 1) * window.plane + (part.y + 1) * window.row + 1;
}

// Where each group of cells starts in a detection row. Partial paths come last if only the host's sums need them.
typedef struct {
    int detector, scatter_counts, partial_paths, momentum, exit_position, exit_direction, launch_weight;
    int count;
} Columns;

typedef struct {
    Count first_photon;
    Sum first_gate_end, gate_width;
    Sum trapped_time;  // at which a photon is taken never to end
    Word seed;

    // This launch. A ticket is a new photon's number or, when resuming, an index into the inbox.
    Word first_ticket, tickets, tickets_per_claim, resuming;
    Word workers, rounds, passes, scatters_per_pass, crossings_per_pass;
    Word traced_photons;
    Word lit_emitters;  // bit k: an emitter whose number is k modulo 32 is known to reach the tissue

    Place grid;  // the voxels along each axis, and the gates
    Window window;
    Word chunked;
    TallyLayout tally;
    // Absorbed energy: in each copy, a 64-bit sum for each medium and then for each shared pattern.
    Word medium_count, absorbed_columns, absorbed_copies;

    int first_gate;  // that of time zero; -1 is the time before the gates

    Word boundaries;  // two bits for each face
    Word detecting_faces, detector_count;
    Columns columns;
    Word reflect, specular, time_before_entry;
    float outside_index, roulette_weight, weight_unit;
    Word emitter_count, emitters_apart, launch_angle_count, phase_count;
    Word isotropic_after;
    int flat_axis;
} Job;

// NOLINTEND(modernize-*)

#ifdef __cplusplus
}  // namespace mcxcl::kernel
#endif
