// A GPU's deposits wait here, in a column of local memory for each work-item. A photon's deposits lie side by side in
// the tally, and the cache charges by the line. So the work-items of a warp take each column together: one instruction
// then holds the deposits of a few photons, in a few lines, and not those of 32 photons in 32 lines.

// Where work-items cannot take turns at each other's columns, deposits do not wait.
#define QUEUES (TALLY && WARP > 1)

// An entry is a target and its quanta.
#define ENTRY_BYTES ((uint)sizeof(uint2))

// The entries from one of a column to the next. The excess spreads a column over the banks.
#define COLUMN_STRIDE (LARGEST_GROUP + 1)
#define STRIDE_BYTES (COLUMN_STRIDE * ENTRY_BYTES)
#define NO_TARGET 0x7fffffffU

#define COLUMNS_AT_ONCE ((WARP + QUEUED_DEPOSITS - 1) / QUEUED_DEPOSITS)

// The additions that are under way at once.
#define BATCH 4

typedef struct {
    __local uint2* entries;
    uint end;  // of this work-item's column, in bytes
} Queue;

#define OPEN_QUEUE(queue)                                                \
    __local uint2 entries[QUEUES ? QUEUED_DEPOSITS * COLUMN_STRIDE : 1]; \
    Queue queue = open_queue(entries)

INLINE __local uint2* entry_at(const Queue* queue, uint bytes) {
    return (__local uint2*)((__local char*)queue->entries + bytes);
}

INLINE uint column_start(void) {
    return (uint)get_local_id(0) * ENTRY_BYTES;
}

INLINE Queue open_queue(__local uint2* entries) {
    const Queue queue = {entries, column_start()};
    for (uint index = 0; QUEUES && index < QUEUED_DEPOSITS; ++index) {
        entry_at(&queue, column_start())[index * COLUMN_STRIDE].x = NO_TARGET;
    }
    return queue;
}

INLINE void empty_queue(const Tally* tally, Queue* queue) {
#pragma unroll 1
    while (QUEUES && queue->end != column_start()) {
        queue->end -= STRIDE_BYTES;
        add_to_tally(tally, entry_at(queue, queue->end)->x, entry_at(queue, queue->end)->y);
    }
}

// Starts all additions before it waits for any, and then looks closer only if one of them needs it.
INLINE void add_cold_batch(const Tally* tally, const uint2* deposits) {
    uint old[BATCH];
    bool unfinished = false;
#pragma unroll
    for (uint index = 0; index < BATCH; ++index) {
        old[index] = deposits[index].x != NO_TARGET ? start_adding(tally, deposits[index].x, deposits[index].y) : 0;
    }
#pragma unroll
    for (uint index = 0; index < BATCH; ++index) {
        const uint2 deposit = deposits[index];
        unfinished |= (deposit.x != NO_TARGET) & ((old[index] == 0) | wrapped(deposit.x, deposit.y, old[index]));
    }
    if (!unfinished) {
        return;
    }
#pragma unroll
    for (uint index = 0; index < BATCH; ++index) {
        if (deposits[index].x != NO_TARGET) {
            finish_adding(tally, deposits[index].x, deposits[index].y, old[index]);
        }
    }
}

INLINE void serve_batch(const Tally* tally, __local uint2* entries) {
    uint2 deposits[BATCH];
    uint least = NO_TARGET;
#pragma unroll
    for (uint index = 0; index < BATCH; ++index) {
        deposits[index] = entries[index * COLUMNS_AT_ONCE];
        *(__local uint*)(entries + index * COLUMNS_AT_ONCE) = NO_TARGET;
    }
#pragma unroll
    for (uint index = 0; index < BATCH; ++index) {
        if (IS_HOT(tally, deposits[index].x)) {
            add_to_hot_sum(tally, deposits[index].x, deposits[index].y);
            deposits[index].x = NO_TARGET;
        }
        least = min(least, WITHOUT_SIGN(deposits[index].x));
    }
    if (least != NO_TARGET) {
        add_cold_batch(tally, deposits);
    }
}

INLINE void empty_queue_together(const Tally* tally, Queue* queue) {
    const uint item = get_local_id(0);
    const uint first = item % QUEUED_DEPOSITS * COLUMN_STRIDE + item / WARP * WARP + item % WARP / QUEUED_DEPOSITS;
    meet_in_step();
#pragma unroll 1
    for (uint column = 0; column < WARP; column += BATCH * COLUMNS_AT_ONCE) {
        serve_batch(tally, entry_at(queue, first * ENTRY_BYTES) + column);
    }
    meet_in_step();
    queue->end = column_start();
}

INLINE bool lacks_room(const Queue* queue, uint deposits) {
    return queue->end + deposits * STRIDE_BYTES >= (QUEUED_DEPOSITS + 1) * STRIDE_BYTES;
}

// For all work-items of a warp together.
INLINE void make_room(const Tally* tally, Queue* queue, uint deposits) {
    if (QUEUES && any_in_step(lacks_room(queue, deposits))) {
        if (get_local_size(0) % WARP == 0) {
            empty_queue_together(tally, queue);
        } else {
            empty_queue(tally, queue);
        }
    }
}

// There is room, unless one visit has more patterns than a column has entries.
INLINE void enqueue(const Tally* tally, Queue* queue, Deposits deposits, Mask mask) {
    const bool overflows = SHARED_PATTERNS ? lacks_room(queue, 1) : false;
    if (QUEUES ? overflows : true) {
        if (mask) {
            add_to_tally(tally, deposits.target, deposits.quanta);
        }
    } else if (mask) {
        *entry_at(queue, queue->end) = (uint2)(deposits.target, deposits.quanta);
        queue->end += STRIDE_BYTES;
    }
}
