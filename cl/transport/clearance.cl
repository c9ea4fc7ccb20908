// Labels, and two ways to read fewer of them: clearances and a summary.
//
// On a GPU, fetching the label of every voxel of a large volume costs as much of the cache's time as the deposits do.
// With few media a label takes only four bits. The other four then hold the voxel's clearance: how many faces a photon
// can cross from there before it may meet another label, and so before it has to look.

#if CLEARANCES
#define BORDER_LABEL ((1U << SHORT_LABEL_BITS) - 1)
#define WITHOUT_CLEARANCE(label) ((label) | MOST_CLEARANCE << SHORT_LABEL_BITS)
#else
#define BORDER_LABEL ((uint)(Label)-1)
#define WITHOUT_CLEARANCE(label) (label)
#endif
#define MIXED_LABEL (BORDER_LABEL - 1)  // a mixed or split voxel

// The bits count down from here, so that a bare label starts out with the most.
#define MOST_CLEARANCE (0xffU >> SHORT_LABEL_BITS)

#define LABEL_OF(entry) ((entry)&BORDER_LABEL)
#define CLEARANCE_OF(entry) (MOST_CLEARANCE - ((entry) >> SHORT_LABEL_BITS))

#if CLEARANCES
INLINE void sweep(__global Label* labels, Window window, uint3 place, uint3 step, uint length) {
    uint previous = labels[voxel_index(window, place.x, place.y, place.z)];
    for (uint index = 1; index < length; ++index) {
        place += step;
        __global Label* entry = labels + voxel_index(window, place.x, place.y, place.z);
        const uint own = *entry;
        const uint reached = LABEL_OF(own) == LABEL_OF(previous) ? CLEARANCE_OF(previous) + 1 : 0;
        previous = LABEL_OF(own) | (MOST_CLEARANCE - min(reached, CLEARANCE_OF(own))) << SHORT_LABEL_BITS;
        *entry = previous;
    }
}

// Distances in steps between faces separate by axis. The host launches this along each, with a work-item for each line.
__kernel void measure_clearance(__global Label* labels, Window window, int axis, uint lines) {
    const uint line = get_global_id(0);
    if (line < lines) {
        const uint3 size = (uint3)(window.size.x, window.size.y, window.size.z) + 2;
        const uint3 step = (uint3)(axis == 0, axis == 1, axis == 2);
        const uint3 starts = size - (size - 1) * step;
        const uint3 first = (uint3)(line % starts.x, line / starts.x % starts.y, line / starts.x / starts.y);
        const uint length = axis == 0 ? size.x : axis == 1 ? size.y : size.z;
        sweep(labels, window, first, step, length);
        sweep(labels, window, first + (length - 1) * step, -step, length);
    }
}
#endif

// The summary stays in the cache when the labels do not. For each SUMMARIZED_VOXELS voxels of the array it has the
// label that they share, with their least clearance, or else this.
#define VARIED WITHOUT_CLEARANCE(MIXED_LABEL)

#if LABEL_SUMMARY
__kernel void summarize_labels(__global const Label* labels, uint voxels, __global Label* summary) {
    const uint first = get_global_id(0) * SUMMARIZED_VOXELS;
    if (first >= voxels) {
        return;
    }
    uint differences = 0;
    uint entry = 0;
    for (uint voxel = first; voxel < min(first + SUMMARIZED_VOXELS, voxels); ++voxel) {
        differences |= LABEL_OF(labels[voxel] ^ labels[first]);
        entry = max(entry, (uint)labels[voxel]);
    }
    summary[get_global_id(0)] = differences == 0 ? entry : VARIED;
}
#endif
