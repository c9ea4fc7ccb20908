// A heap for kernels. Allocation never faults: a full arena returns null, and the work waits until the host drains it.
// Allocations lie end to end, so the host can walk them. They are not zeroed.

typedef struct {
    uint capacity;    // in words, below 2^31
    uint claimed;     // words asked for; once past the capacity, it stays past it
    uint end;         // where the first request that passed the capacity would have begun; the capacity until then
    uint refusals;    // stops counting near 2^31
    uint unused[12];  // keeps the allocations off the counters' cache line
} Arena;

// Two million work-items at once can overshoot the capacity by this much each without wrapping `claimed`.
#define ARENA_SMALL_WORDS 1024U
#define ARENA_MOST_REFUSALS 0x80000000U

static inline bool arena_has_room(uint capacity, uint start, uint words) {
    return start <= capacity && words <= capacity - start;
}

// Claims first and looks afterwards, which costs one atomic however many work-items compete.
static inline uint arena_claim_small(__global Arena* arena, uint capacity, uint words) {
    const uint start = atomic_add(&arena->claimed, words);
    if (!arena_has_room(capacity, start, words)) {
        atomic_min(&arena->end, start);
        atomic_min(&arena->claimed, capacity + 1);
    }
    return start;
}

// Claims only what fits, since a few large overshoots would wrap the counter.
static inline uint arena_claim_large(__global Arena* arena, uint capacity, uint words) {
    uint start = 0;
    while (arena_has_room(capacity, start, words)) {
        const uint seen = atomic_cmpxchg(&arena->claimed, start, start + words);
        if (seen == start) {
            break;
        }
        start = seen;
    }
    return start;
}

static inline __global uint* arena_allocate(__global Arena* arena, uint words) {
    const uint capacity = arena->capacity;
    const uint start = words <= ARENA_SMALL_WORDS ? arena_claim_small(arena, capacity, words)
                                                  : arena_claim_large(arena, capacity, words);
    if (arena_has_room(capacity, start, words)) {
        return (__global uint*)(arena + 1) + start;
    }
    if (atomic_inc(&arena->refusals) >= ARENA_MOST_REFUSALS) {
        atomic_dec(&arena->refusals);
    }
    return 0;
}
