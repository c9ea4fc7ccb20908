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
    uint cell_values;
    uint tier;  // the words of each kind
    uint hot_first, hot_values;
    bool hot_is_private;
} Tally;

INLINE Tally open_tally(__global uint* words, __global uchar* marks, __global ulong* hot_sums, TallyLayout layout) {
    const uint copy = (uint)get_group_id(0) % max(layout.hot_copies, 1U);
    const uint values = CELL_VALUES(layout);
    const Tally tally = {words,
                         marks,
                         hot_sums + copy * layout.hot_cells * values,
                         values,
                         layout.cells * values,
                         layout.hot_first * values,
                         layout.hot_cells * values,
                         LANES > 1 ? layout.hot_copies_private : false};
    return tally;
}

// A deposit is a target and a number of quanta. The target is the index of a value, with two flags.
#define NEGATIVE 0x80000000U
#define FINE 0x40000000U
#define SIGNED_DEPOSITS (SIGNED_WEIGHTS || COMPLEX || REFLECTANCE)
#define WITHOUT_SIGN(target) (SIGNED_DEPOSITS ? (target) & ~NEGATIVE : (target))
#define IS_NEGATIVE(target) (SIGNED_DEPOSITS && (target) >= NEGATIVE)
#define HOT_INDEX(tally, target) (WITHOUT_SIGN(target) - (tally)->hot_first)
#define IS_HOT(tally, target) (HOT_INDEX(tally, target) < (tally)->hot_values)

typedef struct {
    Uint target, quanta;
} Deposits;

// For an amount below 64 in size. Rounding by a dither, uniform on [0, 1), leaves no bias however small it is.
INLINE Deposits quantize(Uint value, Real amount, Real dither) {
    const Mask fine = fabs(amount) < FINE_LIMIT;
    const Real quanta = fine ? fma(fabs(amount), POWER_OF_TWO(-FINE_EXPONENT), dither)
                             : fma(fabs(amount), POWER_OF_TWO(-COARSE_EXPONENT), dither);
    const Uint sign = uint_from_bits(amount) & (SIGNED_DEPOSITS ? NEGATIVE : 0);
    const Deposits deposits = {(fine ? value + FINE : value) | sign, to_uint(quanta)};
    return deposits;
}

INLINE uint word_of(const Tally* tally, uint target) {
    return WITHOUT_SIGN(target) + (target & FINE ? tally->tier - FINE : 0);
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

INLINE void add_to_hot_sum(const Tally* tally, uint target, uint quanta) {
    const long amount = IS_NEGATIVE(target) ? -(long)quanta : quanta;
    // A CPU's core usually has a copy to itself, and a locked addition would stall its pipeline.
    if (tally->hot_is_private) {
        tally->hot_sums[HOT_INDEX(tally, target)] += amount;
    } else {
        add_to_wide_sum(tally->hot_sums + HOT_INDEX(tally, target), amount);
    }
}

// Returns what the word held, which finish_adding must see.
INLINE uint start_adding(const Tally* tally, uint target, uint quanta) {
    return atomic_add(tally->words + word_of(tally, target), IS_NEGATIVE(target) ? -quanta : quanta);
}

INLINE bool wrapped(uint target, uint quanta, uint old) {
    return IS_NEGATIVE(target) ? old < quanta : old + quanta < old;
}

INLINE void mark_word(const Tally* tally, uint word, uint old) {
    __global uchar* mark = tally->marks + word / MARKED_WORDS;
    // A CPU looks first, since writing a mark again would take its cache line from the other cores.
    if (LANES > 1 ? *mark == 0 : old == 0) {
        *mark = 1;
    }
}

INLINE void carry(const Tally* tally, uint target) {
    if (target & FINE) {
        const uint fine_wrap = 1U << (FINE_EXPONENT + 32 - COARSE_EXPONENT);
        target -= FINE;
        const uint old = start_adding(tally, target, fine_wrap);
        mark_word(tally, word_of(tally, target), old);
        if (!wrapped(target, fine_wrap, old)) {
            return;
        }
    }
    const uint word = word_of(tally, target) + 2 * tally->tier;
    mark_word(tally, word, atomic_add(tally->words + word, IS_NEGATIVE(target) ? -1U : 1U));
}

INLINE void finish_adding(const Tally* tally, uint target, uint quanta, uint old) {
    mark_word(tally, word_of(tally, target), old);
    if (wrapped(target, quanta, old)) {
        carry(tally, target);
    }
}

INLINE void add_to_tally(const Tally* tally, uint target, uint quanta) {
    if (IS_HOT(tally, target)) {
        add_to_hot_sum(tally, target, quanta);
    } else {
        finish_adding(tally, target, quanta, start_adding(tally, target, quanta));
    }
}
