// What a work-item sees of the scene, and the accounts that it keeps.

// Stands for an endless length without making infinities.
#define FAR 1e30f

typedef struct {
    Job job;

    __global const Label* labels;
    __global const Label* label_summary;
    __global const float *mua, *mus, *g, *n;
    __global const MixedVoxel* mixtures;
    __global const SplitVoxel* splits;
    __global const Optics* media;
    __global const float* phase_table;
    __global const MieBin* mie_bins;
    __global const EmitterData* emitters;
    __global const float *patterns, *launch_angles;
    __global const Sphere* detectors;
    __global const StoredPhoton* stored_photons;

    Tally tally;
    Queue* queue;
    __global ulong* energy_sums;
    __global const Word* inbox;
    __global Arena* arena;
    __global Status* status;
} World;

// The accounts that a work-item keeps during a launch.
typedef struct {
    Ledger ledger;
    uint next_photon, end_photon;
    bool blocked;
    float deposited;  // at most; the host empties the tallies before they could overflow
} Books;

INLINE Sum ledger_units(float weight) {
    return convert_long_rte(weight * POWER_OF_TWO(-LEDGER_EXPONENT));
}

INLINE void add_energy(const World* world, uint column, Sum amount) {
    const uint copy = (uint)get_group_id(0) & (world->job.energy_copies - 1);
    add_to_wide_sum(world->energy_sums + (copy * world->job.energy_columns + column), amount);
}

INLINE uint slot_words(const World* world) {
    return sizeof(Slot) / sizeof(Word) + PHOTON_WORDS + world->job.columns.count;
}

INLINE __global Slot* slot_of(const World* world, __global Word* slots, int lane) {
    return (__global Slot*)(slots + (get_global_id(0) * LANES + lane) * slot_words(world));
}

INLINE __global Photon* stored_photon(__global Slot* slot) {
    return (__global Photon*)(slot + 1);
}

INLINE __global Word* detection_row(__global Slot* slot) {
    return (__global Word*)(slot + 1) + PHOTON_WORDS;
}

INLINE void copy_words(__global Word* target, __global const Word* source, uint count) {
#pragma unroll 1
    for (uint index = 0; index < count; ++index) {
        target[index] = source[index];
    }
}

// Null if the arena is full. The work-item then ends its launch, and the event is taken up again in the next.
INLINE __global Word* new_record(const World* world, Books* books, uint words) {
    __global Word* record = arena_allocate(world->arena, words);
    books->blocked |= record == 0;
    return record;
}

INLINE Optics optics_at(const World* world, uint label, uint voxel) {
    Optics optics = world->media[label];
    if (label != 0) {
        optics.mua = VARYING_MUA ? world->mua[voxel] : optics.mua;
        optics.mus = VARYING_MUS ? world->mus[voxel] : optics.mus;
        optics.g = VARYING_G ? world->g[voxel] : optics.g;
        optics.n = VARYING_N ? world->n[voxel] : optics.n;
    }
    return optics;
}

INLINE uint stored_label(const World* world, const Photon* photon) {
    return LABEL_OF(world->labels[photon->voxel]);
}
