// Moves the tallies to the host. Each work-item takes a run of values along one row, and skips it if it is all zero.
// A record is the run's number, then for each value its coarse quanta (64 bits, low word first) and its fine word.

// Writing only what is not zero yet leaves a CPU's untouched pages unallocated.
INLINE uint take_word(__global uint* word) {
    const uint value = *word;
    if (value != 0) {
        *word = 0;
    }
    return value;
}

INLINE bool run_is_zero(__global const uint* coarse, size_t tier, uint count) {
    uint bits = 0;
    for (size_t index = 0; index < count; ++index) {
        bits |= coarse[index] | coarse[tier + index] | coarse[2 * tier + index];
    }
    return bits == 0;
}

// Runs before the harvest, and moves the copies of each hot value into its coarse and carry words.
__kernel void fold_hot_copies(__global uint* words, __global ulong* hot_sums, TallyLayout layout) {
    const uint hot_values = layout.hot_cells * layout.patterns;
    for (uint index = get_global_id(0); index < hot_values; index += get_global_size(0)) {
        ulong sum = 0;
        for (uint copy = 0; copy < layout.hot_copies; ++copy) {
            __global uint* halves = (__global uint*)(hot_sums + copy * hot_values + index);
            sum += upsample(take_word(halves + 1), take_word(halves));
        }
        if (sum != 0) {
            __global uint* coarse = words + layout.hot_first * layout.patterns + index;
            __global uint* carry = coarse + 2 * (size_t)(layout.cells * layout.patterns);
            sum += upsample(*carry, *coarse);
            *coarse = (uint)sum;
            *carry = (uint)(sum >> 32);
        }
    }
}

// The host launches no more runs than the arena has room for.
__kernel void harvest(__global uint* words, TallyLayout layout, Window window, uint first_run, uint end_run,
                      __global Arena* arena) {
    const uint run = first_run + get_global_id(0);
    if (run >= end_run) {
        return;
    }
    const HarvestRun part = harvest_run(window, layout.patterns, run);
    const size_t tier = layout.cells * layout.patterns;
    __global uint* coarse = words + row_cell(window, part) * layout.patterns + part.first;
    if (run_is_zero(coarse, tier, part.count)) {
        return;
    }
    __global uint* record = arena_allocate(arena, 1 + 3 * part.count);
    *record++ = run;
    for (size_t index = 0; index < part.count; ++index) {
        *record++ = take_word(coarse + index);
        *record++ = take_word(coarse + 2 * tier + index);
        *record++ = take_word(coarse + tier + index);
    }
}
