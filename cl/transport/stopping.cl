// When a launch ends. Its length is counted in passes of the common path.

// What the rare events of a round count for.
#define PASSES_PER_ROUND 2

// A device does not share out its time evenly, so the first work-item to stop ends the launch for all: the rest would
// otherwise run on with the device half empty.
#define ROUNDS_BETWEEN_LOOKS 32

INLINE bool launch_is_over(const World* world, const Books* books, uint round, uint passes) {
    if (any_in_step(books->blocked) || passes >= world->job.passes) {
        atomic_or(&world->status->stop, 1);
        return true;
    }
    return round % ROUNDS_BETWEEN_LOOKS == 0 && any_in_step(atomic_or(&world->status->stop, 0) != 0);
}
