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

INLINE bool any_word_set(__global const uint* words, __global const uchar* marks, size_t first, uint count) {
    if ((marks[first / MARKED_WORDS] | marks[(first + count - 1) / MARKED_WORDS]) == 0) {
        return false;
    }
    uint bits = 0;
    for (size_t index = first; index < first + count; ++index) {
        bits |= words[index];
    }
    return bits != 0;
}

// Runs before the harvest, and moves the copies of each hot value into its coarse and carry words.
__kernel void fold_hot_copies(__global uint* words, __global uchar* marks, __global ulong* hot_sums,
                              TallyLayout layout) {
    const uint hot_values = layout.hot_cells * layout.cell_values;
    for (uint index = get_global_id(0); index < hot_values; index += get_global_size(0)) {
        ulong sum = 0;
        for (uint copy = 0; copy < layout.hot_copies; ++copy) {
            __global uint* halves = (__global uint*)(hot_sums + copy * hot_values + index);
            sum += upsample(take_word(halves + 1), take_word(halves));
        }
        if (sum != 0) {
            const uint coarse = layout.hot_first * layout.cell_values + index;
            const uint carry = coarse + 2 * layout.cells * layout.cell_values;
            sum += upsample(words[carry], words[coarse]);
            words[coarse] = (uint)sum;
            words[carry] = (uint)(sum >> 32);
            marks[coarse / MARKED_WORDS] = 1;
            marks[carry / MARKED_WORDS] = 1;
        }
    }
}

// The host launches no more runs than the arena has room for.
__kernel void harvest(__global uint* words, __global const uchar* marks, TallyLayout layout, Window window,
                      uint first_run, uint end_run, __global Arena* arena) {
    const uint run = first_run + get_global_id(0);
    if (run >= end_run) {
        return;
    }
    const HarvestRun part = harvest_run(window, layout.cell_values, run);
    const size_t tier = layout.cells * layout.cell_values;
    const size_t first = row_cell(window, part) * layout.cell_values + part.first;
    const bool coarse = any_word_set(words, marks, first, part.count);
    const bool fine = any_word_set(words, marks, first + tier, part.count);
    const bool carry = any_word_set(words, marks, first + 2 * tier, part.count);
    if (!coarse && !fine && !carry) {
        return;
    }
    __global uint* record = arena_allocate(arena, 1 + 3 * part.count);
    *record++ = run;
    for (size_t index = first; index < first + part.count; ++index) {
        *record++ = coarse ? take_word(words + index) : 0;
        *record++ = carry ? take_word(words + 2 * tier + index) : 0;
        *record++ = fine ? take_word(words + tier + index) : 0;
    }
}
