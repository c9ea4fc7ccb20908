// Exact sums, which do not depend on the order of their terms.
//
// A deposit goes to its cell's coarse word or, if it is small, to its fine word; a word that wraps carries into the
// next. Words of 32 bits keep a large volume in the cache. The hot cells, near the source, also have copies of 64 bits,
// which take their coarse deposits with no queue for one address and no wait for a carry.

#if WIDE_ATOMICS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

#define POWER_OF_TWO(exponent) as_float((127 + (exponent)) << 23)

// The largest deposit that the fine word takes, and the least that the coarse word does: 512 of its quanta.
#define FINE_LIMIT POWER_OF_TWO(FINE_EXPONENT + 32)

#define PARTS (COMPLEX ? 2 : 1)
#define CELL_VALUES(layout) (SHARED_PATTERNS ? (layout).cell_values : PARTS)

typedef struct {
    __global uint* words;
    __global uchar* marks;     // one for each MARKED_WORDS words; set unless all of them are zero
    __global ulong* hot_sums;  // this work-group's copy
    TallyLayout layout;
} Tally;

INLINE Tally open_tally(__global uint* words, __global uchar* marks, __global ulong* hot_sums, TallyLayout layout) {
    const uint copy = (uint)get_group_id(0) % max(layout.hot_copies, 1U);
    const Tally tally = {words, marks, hot_sums + copy * layout.hot_cells * CELL_VALUES(layout), layout};
    return tally;
}

// Whether the word wrapped.
INLINE bool add_to_word(const Tally* tally, uint word, uint quanta, bool negative) {
    const uint old = atomic_add(tally->words + word, negative ? -quanta : quanta);
    __global uchar* mark = tally->marks + word / MARKED_WORDS;
    // A CPU looks first, since writing a mark again would take its cache line from the other cores.
    if (LANES > 1 ? *mark == 0 : old == 0) {
        *mark = 1;
    }
    return negative ? old < quanta : old + quanta < old;
}

INLINE void add_to_wide_sum(__global ulong* sum, long amount) {
#if WIDE_ATOMICS
    atom_add(sum, (ulong)amount);
#else
    const uint old = atomic_add((__global uint*)sum, (uint)amount);
    const uint high = (uint)(amount >> 32) + (old + (uint)amount < old);
    if (high != 0) {
        atomic_add((__global uint*)sum + 1, high);
    }
#endif
}

INLINE void add_to_hot_sum(const Tally* tally, uint value, long amount) {
    // A CPU's core usually has a copy to itself, and a locked addition would stall its pipeline.
    if (LANES > 1 ? tally->layout.hot_copies_private : false) {
        tally->hot_sums[value] += amount;
    } else {
        add_to_wide_sum(tally->hot_sums + value, amount);
    }
}

INLINE void add_to_words(const Tally* tally, uint value, uint quanta, bool fine, bool negative) {
    const uint tier = tally->layout.cells * CELL_VALUES(tally->layout);
    const uint fine_wrap = 1U << (FINE_EXPONENT + 32 - COARSE_EXPONENT);
    if (add_to_word(tally, fine ? value + tier : value, quanta, negative) &&
        (!fine || add_to_word(tally, value, fine_wrap, negative))) {
        add_to_word(tally, value + 2 * tier, 1, negative);
    }
}

// Adds an amount below 64 in size. Rounding by a dither, uniform on [0, 1), leaves no bias however small it is.
INLINE void add_to_tally(const Tally* tally, Uint cell, uint index, Real amount, Real dither, bool may_be_negative,
                         Mask mask) {
    const TallyLayout layout = tally->layout;
    Mask fine = fabs(amount) < FINE_LIMIT;
    const Real scale = fine ? POWER_OF_TWO(-FINE_EXPONENT) : POWER_OF_TWO(-COARSE_EXPONENT);
    Uint quanta = to_uint(fma(fabs(amount), scale, dither));
    Uint value = cell * CELL_VALUES(layout) + index;
    Uint hot_value = value - layout.hot_first * CELL_VALUES(layout);
    const Mask adds = mask && quanta != 0;
    const Mask hot = !fine && hot_value < layout.hot_cells * CELL_VALUES(layout);
    FOR_EACH_LANE (lane, adds && hot) {
        const long size = LANE(uint, quanta, lane);
        add_to_hot_sum(tally, LANE(uint, hot_value, lane),
                       may_be_negative && LANE(float, amount, lane) < 0.0f ? -size : size);
    }
    FOR_EACH_LANE (lane, adds && !hot) {
        add_to_words(tally, LANE(uint, value, lane), LANE(uint, quanta, lane), LANE(int, fine, lane),
                     may_be_negative && LANE(float, amount, lane) < 0.0f);
    }
}
