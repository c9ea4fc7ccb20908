// Moves the tallies to the host. Each work-item takes a run of values along one row, and skips it if it is all zero.
// A record is the run's number, then a 64-bit value (low word first) and a fine word for each of its values.

// The coarse and carry words of one value, with those of its hot copies, as one number of coarse quanta.
INLINE ulong coarse_sum(__global uint* words, TallyLayout layout, uint value) {
    const uint plane = layout.cells * layout.patterns;
    ulong sum = upsample(words[2 * plane + value], words[value]);
    const uint hot_value = value - layout.hot_first * layout.patterns;
    const uint hot_values = layout.hot_cells * layout.patterns;
    for (uint copy = 0; hot_value < hot_values && copy < layout.hot_copies; ++copy) {
        sum += words[3 * plane + copy * hot_values + hot_value];
    }
    return sum;
}

// Writing only what is not zero yet leaves a CPU's untouched pages unallocated.
INLINE void clear_word(__global uint* word) {
    if (*word != 0) {
        *word = 0;
    }
}

INLINE void clear_value(__global uint* words, TallyLayout layout, uint value) {
    const uint plane = layout.cells * layout.patterns;
    for (uint tier = 0; tier < 3; ++tier) {
        clear_word(words + tier * plane + value);
    }
    const uint hot_value = value - layout.hot_first * layout.patterns;
    const uint hot_values = layout.hot_cells * layout.patterns;
    for (uint copy = 0; hot_value < hot_values && copy < layout.hot_copies; ++copy) {
        clear_word(words + 3 * plane + copy * hot_values + hot_value);
    }
}

INLINE bool run_is_zero(__global uint* words, TallyLayout layout, uint first, uint count) {
    const uint plane = layout.cells * layout.patterns;
    const uint hot_first = layout.hot_first * layout.patterns;
    ulong bits = 0;
    if (first + count > hot_first && first < hot_first + layout.hot_cells * layout.patterns) {
        for (uint index = 0; index < count; ++index) {
            bits |= coarse_sum(words, layout, first + index);
        }
    }
    __global const uint* coarse = words + first;
    uint word_bits = 0;
    for (size_t index = 0; index < count; ++index) {
        word_bits |= coarse[index] | (coarse + plane)[index] | (coarse + 2 * plane)[index];
    }
    return (bits | word_bits) == 0;
}

// The host launches no more runs than the arena has room for.
__kernel void harvest(__global uint* words, TallyLayout layout, Window window, uint first_run, uint end_run,
                      __global Arena* arena) {
    const uint run = first_run + get_global_id(0);
    if (run >= end_run) {
        return;
    }
    const HarvestRun part = harvest_run(window, layout.patterns, run);
    const uint first = row_cell(window, part) * layout.patterns + part.first;
    if (run_is_zero(words, layout, first, part.count)) {
        return;
    }
    __global uint* record = arena_allocate(arena, 1 + 3 * part.count);
    *record++ = run;
    for (uint value = first; value < first + part.count; ++value) {
        const ulong coarse = coarse_sum(words, layout, value);
        *record++ = (uint)coarse;
        *record++ = (uint)(coarse >> 32);
        *record++ = words[layout.cells * layout.patterns + value];
        clear_value(words, layout, value);
    }
}
