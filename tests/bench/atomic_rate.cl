// Atomic additions to cells all over an array, with next to no other work.

#if WIDE
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
typedef ulong Cell;
#define ADD_ONE(cell) atom_add(cell, 1UL)
#else
typedef uint Cell;
#define ADD_ONE(cell) atomic_add(cell, 1U)
#endif

__kernel void add_scattered(__global Cell* cells, uint count, uint additions) {
    // Without mixing, neighbouring work-items would keep a fixed distance from each other.
    uint state = (uint)get_global_id(0) * 2654435761U;
    state = (state ^ state >> 15) * 2246822519U;
    state ^= state >> 13;
    for (uint addition = 0; addition < additions; ++addition) {
        state = state * 1664525U + 1013904223U;
        const Cell old = ADD_ONE(cells + mul_hi(state, count));
#if RETURNING
        // Like a tally that looks for a carry, the work-item waits for the old value. No cell gets that far.
        if (old == (Cell)-1) {
            return;
        }
#endif
    }
}
