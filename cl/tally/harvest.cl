// Moves the tallies to the host. Each work-item takes a run of values along one row, and skips it if it is all zero.
// A record is the run's number, then its coarse words, its fine words and its carry words.

// Writing only what is not zero yet leaves a CPU's untouched pages unallocated.
INLINE uint take_word(__global uint* word) {
    const uint value = *word;
    if (value != 0) {
        *word = 0;
    }
    return value;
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

// Where a run lies in one tier of the tallies.
typedef struct {
    uint row;  // the first word of the row's first voxel, which is in the border
    uint cell_values;
    uint first, end;
} Strip;

INLINE uint strip_word(Strip strip, uint value) {
    const uint x = value / strip.cell_values + 1;
    return strip.row + (x / 2 * BRICK + x % 2) * strip.cell_values + value % strip.cell_values;
}

INLINE bool any_word_set(__global const uint* words, __global const uchar* marks, Strip strip) {
    uint marked = 0;
    const uint last = strip_word(strip, strip.end - 1) / MARKED_WORDS;
    for (uint mark = strip_word(strip, strip.first) / MARKED_WORDS; mark <= last; ++mark) {
        marked |= marks[mark];
    }
    for (uint value = strip.first; marked != 0 && value < strip.end; ++value) {
        if (words[strip_word(strip, value)] != 0) {
            return true;
        }
    }
    return false;
}

INLINE void take_strip(__global uint* words, Strip strip, bool is_set, __global uint* record) {
    if (!is_set) {
        for (uint index = 0; index < strip.end - strip.first; ++index) {
            record[index] = 0;
        }
        return;
    }
    for (uint value = strip.first; value < strip.end; ++value) {
        *record++ = words[strip_word(strip, value)];
        words[strip_word(strip, value)] = 0;
    }
}

// The host launches no more runs than the arena has room for.
__kernel void harvest(__global uint* words, __global const uchar* marks, TallyLayout layout, Window window,
                      uint first_run, uint end_run, __global Arena* arena) {
    const uint run = first_run + get_global_id(0);
    if (run >= end_run) {
        return;
    }
    const uint values = CELL_VALUES(layout);
    const HarvestRun part = harvest_run(window, values, run);
    const uint row = part.layer * window.voxels + voxel_index(window, 0, part.y + 1, part.z + 1);
    Strip strips[3];
    bool is_set[3];
#pragma unroll
    for (uint tier = 0; tier < 3; ++tier) {
        const Strip strip = {(tier * layout.cells + row) * values, values, part.first, part.first + part.count};
        strips[tier] = strip;
        is_set[tier] = any_word_set(words, marks, strip);
    }
    if (!is_set[0] && !is_set[1] && !is_set[2]) {
        return;
    }
    __global uint* record = arena_allocate(arena, 1 + 3 * part.count);
    *record++ = run;
#pragma unroll
    for (uint tier = 0; tier < 3; ++tier) {
        take_strip(words, strips[tier], is_set[tier], record + tier * part.count);
    }
}
