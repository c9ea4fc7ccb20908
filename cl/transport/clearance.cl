// Labels, and how far each voxel is from a different one.
//
// On a GPU, fetching the label of every voxel of a large volume costs as much of the cache's time as the deposits do.
// With few media a label takes only four bits. The other four then hold the voxel's clearance: how many faces a photon
// can cross from there before it may meet another label, and so before it has to look.

#if CLEARANCES
#define BORDER_LABEL 15U
#define WITHOUT_CLEARANCE(label) ((label) | MOST_CLEARANCE << 4)
#else
#define BORDER_LABEL ((uint)(Label)-1)
#define WITHOUT_CLEARANCE(label) (label)
#endif
#define MIXED_LABEL (BORDER_LABEL - 1)  // a mixed or split voxel

// The bits count down from here, so that a bare label starts out with the most.
#define MOST_CLEARANCE 15U

#define LABEL_OF(entry) ((entry)&BORDER_LABEL)
#define CLEARANCE_OF(entry) (MOST_CLEARANCE - ((entry) >> 4))

#if CLEARANCES
INLINE void sweep(__global Label* entry, int stride, uint length) {
    uint previous = *entry;
    for (uint index = 1; index < length; ++index) {
        entry += stride;
        const uint own = *entry;
        const uint reached = LABEL_OF(own) == LABEL_OF(previous) ? CLEARANCE_OF(previous) + 1 : 0;
        previous = LABEL_OF(own) | (MOST_CLEARANCE - min(reached, CLEARANCE_OF(own))) << 4;
        *entry = previous;
    }
}

// Distances in steps between faces separate by axis. The host launches this along each, with a work-item for each line.
__kernel void measure_clearance(__global Label* labels, uint stride, uint length, uint lines) {
    const uint line = get_global_id(0);
    if (line < lines) {
        __global Label* first = labels + (line / stride * stride * length + line % stride);
        sweep(first, stride, length);
        sweep(first + (length - 1) * stride, -(int)stride, length);
    }
}
#endif
