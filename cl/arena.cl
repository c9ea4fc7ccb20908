// A heap for kernels. Allocation never faults: a full arena returns null, and the work waits until the host drains it.

typedef struct {
    uint capacity;  // in words, below 2^31
    uint claimed;   // words asked for; may pass the capacity
    uint end;       // where the first refused request would have begun; the capacity until then
    uint refusals;
    uint unused[12];  // keeps the allocations off the counters' cache line
} Arena;

static inline __global uint* arena_allocate(__global Arena* arena, uint words) {
    volatile __global Arena* counters = arena;
    const uint capacity = arena->capacity;
    // Looking first keeps a stream of refused requests from wrapping the counter.
    if (counters->claimed <= capacity) {
        const uint start = atomic_add(&counters->claimed, words);
        if (start <= capacity && words <= capacity - start) {
            return (__global uint*)(arena + 1) + start;
        }
        atomic_min(&counters->end, start);
    }
    atomic_inc(&counters->refusals);
    return 0;
}
