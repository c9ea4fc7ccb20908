// A CPU's deposits wait here, so that the photon loop has no branch for each lane, and so that their cache lines can be
// asked for ahead of time.

#define QUEUE_LENGTH 512
#define PREFETCH_DISTANCE 48

typedef struct {
    uint count;
    uint targets[QUEUE_LENGTH + LANES], quanta[QUEUE_LENGTH + LANES];
} Line;

typedef struct {
    Line hot, cold;
} Queue;

#define OPEN_QUEUE(queue) \
    Queue queue;          \
    queue.hot.count = queue.cold.count = 0

INLINE void join_line(Line* line, Deposits deposits, Mask mask) {
    store_packed(line->targets + line->count, deposits.target, mask);
    store_packed(line->quanta + line->count, deposits.quanta, mask);
    line->count += popcount(lane_bits(mask));
}

INLINE void serve_hot(const Tally* tally, Line* line) {
    for (uint index = 0; index < line->count; ++index) {
        add_to_hot_sum(tally, line->targets[index], line->quanta[index]);
    }
    line->count = 0;
}

INLINE void serve_cold(const Tally* tally, Line* line) {
    const int count = line->count;
    for (int index = -PREFETCH_DISTANCE; index < count; ++index) {
        if (index + PREFETCH_DISTANCE < count) {
            prefetch_for_writing(tally->words + word_of(tally, line->targets[index + PREFETCH_DISTANCE]));
        }
        if (index >= 0) {
            const uint target = line->targets[index];
            finish_adding(tally, target, line->quanta[index], start_adding(tally, target, line->quanta[index]));
        }
    }
    line->count = 0;
}

INLINE void empty_queue(const Tally* tally, Queue* queue) {
    serve_hot(tally, &queue->hot);
    serve_cold(tally, &queue->cold);
}

INLINE void enqueue(const Tally* tally, Queue* queue, Deposits deposits, Mask mask) {
    const Mask hot = IS_HOT(tally, deposits.target);
    join_line(&queue->hot, deposits, mask && hot);
    if (queue->hot.count >= QUEUE_LENGTH) {
        serve_hot(tally, &queue->hot);
    }
    if (any_lane(mask && !hot)) {
        join_line(&queue->cold, deposits, mask && !hot);
        if (queue->cold.count >= QUEUE_LENGTH) {
            serve_cold(tally, &queue->cold);
        }
    }
}

// This queue empties itself.
INLINE void make_room(const Tally* tally, Queue* queue, uint deposits) {}
