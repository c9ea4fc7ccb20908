// Exact sums from 32-bit atomics alone. A deposit goes to a cell's coarse word or, if it is small, to its fine word;
// a word that wraps carries into the next. Integer sums do not depend on order, and so neither does the result.

#define POWER_OF_TWO(exponent) as_float((127 + (exponent)) << 23)

// The largest deposit that the fine word takes, and the least that the coarse word does: 512 of its quanta.
#define FINE_LIMIT POWER_OF_TWO(FINE_EXPONENT + 32)

typedef struct {
    __global uint* words;
    TallyLayout layout;
    uint copy_offset;  // from a hot cell to this work-group's copy of it
    __global Status* status;
} Tally;

INLINE Tally open_tally(__global uint* words, TallyLayout layout, __global Status* status) {
    const uint copy = (uint)get_group_id(0) % max(layout.hot_copies, 1U);
    const Tally tally = {words, layout, 3 * layout.cells + copy * layout.hot_cells - layout.hot_first, status};
    return tally;
}

// Whether the word wrapped.
INLINE bool add_to_word(__global uint* word, uint quanta, bool negative) {
    const uint old = atomic_add(word, negative ? -quanta : quanta);
    return negative ? old < quanta : old + quanta < old;
}

INLINE void carry_over(const Tally* tally, uint cell, uint pattern, bool from_fine, bool negative) {
    const TallyLayout layout = tally->layout;
    const uint fine_wrap = 1U << (FINE_EXPONENT + 32 - COARSE_EXPONENT);
    if (from_fine && !add_to_word(tally->words + (cell * layout.patterns + pattern), fine_wrap, negative)) {
        return;
    }
    __global uint* word = tally->words + ((2 * layout.cells + cell) * layout.patterns + pattern);
    // No launch lasts for 2^30 more carries into one word, so the host has time to empty it.
    if (abs(as_int(atomic_add(word, negative ? -1U : 1U))) >= 1U << 30) {
        atomic_or(&tally->status->tally_nearly_full, 1);
    }
}

// Adds an amount below 64 in size. Rounding by a dither, uniform on [0, 1), leaves no bias however small it is.
INLINE void add_to_tally(const Tally* tally, Uint cell, uint pattern, Real amount, Real dither, bool may_be_negative,
                         Mask mask) {
    const TallyLayout layout = tally->layout;
    Mask fine = fabs(amount) < FINE_LIMIT;
    const Real scale = fine ? POWER_OF_TWO(-FINE_EXPONENT) : POWER_OF_TWO(-COARSE_EXPONENT);
    Uint quanta = to_uint(fma(fabs(amount), scale, dither));
    const Uint coarse_offset = cell - layout.hot_first < layout.hot_cells ? (Uint)(tally->copy_offset) : (Uint)(0);
    Uint word = cell + (fine ? (Uint)(layout.cells) : coarse_offset);
#if SHARED_PATTERNS
    word = word * layout.patterns + pattern;
#endif
    FOR_EACH_LANE (lane, mask && quanta != 0) {
        const bool negative = may_be_negative && LANE(float, amount, lane) < 0.0f;
        if (add_to_word(tally->words + LANE(uint, word, lane), LANE(uint, quanta, lane), negative)) {
            carry_over(tally, LANE(uint, cell, lane), pattern, LANE(int, fine, lane), negative);
        }
    }
}
