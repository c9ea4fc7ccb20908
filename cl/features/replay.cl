// Replay. A photon's path follows from its origin, so a detected one can be sent along it again, now knowing the
// weight and the time with which it will arrive. That knowledge comes from its partial paths: those that an earlier run
// stored, or those of a rehearsal, in which the photon weighs nothing and leaves no trace.

#if REPLAY

// Partial paths and the clock are summed apart, and round differently.
#define ROUNDING_OF_TIMES 1e-5f
#define STRAYING_TIME 1e-3f

INLINE Random replay_random(const World* world, Photon* photon) {
    Journey* journey = &photon->journey;
    journey->arrival_gate = -1;
    journey->rehearsing = REHEARSE;
    if (REHEARSE) {
        return own_random(world, photon);
    }
    const StoredPhoton stored = world->stored_photons[journey->number];
    journey->arrival = stored.arrival;
    return photon_random(stored.seed, upsample(stored.number_high, stored.number_low));
}

// What a unit of path, or one event, adds to a replay sum.
INLINE void set_credit(const World* world, Photon* photon, float weight) {
#if REPLAY_SUM
    const float time = photon->journey.arrival.time;
    const Complex phase = rotation((Real)(world->job.turns_per_edge * time));
    const float size = REPLAY_TIMED ? weight * time * world->job.inverse_time_unit : weight;
    const float sign = REPLAY_EVENTS ? 1.0f : -1.0f;
    photon->credit_real = COMPLEX ? sign * size * FIRST(phase.real) : size;
    photon->credit_imaginary = sign * size * FIRST(phase.imaginary);
#endif
#if REPLAY_EVENTS
    photon->visit_events = 0.0f;
#endif
}

// For a photon that enters the tissue, with its clock and its row started. False if it is not among those wanted.
INLINE bool begin_replay(const World* world, Photon* photon, __global Slot* slot) {
    Journey* journey = &photon->journey;
    if (journey->rehearsing) {
        photon->weight = 0.0f;
        set_credit(world, photon, 0.0f);
        return true;
    }
    const Job* job = &world->job;
    const int detector = journey->arrival.detector;
    journey->arrival.time += from_clock_units(time_of(journey));
    journey->arrival_gate = min(gate_at(world, clock_units(journey->arrival.time)), job->grid.gate - 1);
    const bool late = gate_at(world, clock_units(journey->arrival.time * (1.0f - ROUNDING_OF_TIMES))) >= job->grid.gate;
    const bool other = job->replayed_detector < 0 ? (uint)(detector - 1) >= job->detector_count
                                                  : job->replayed_detector != 0 && job->replayed_detector != detector;
    const float weight = photon->weight * FIRST(decay((Real)(journey->arrival.depth)));
    set_credit(world, photon, weight);
    detection_row(slot)[job->columns.replay] = slab_of(world, journey);
    detection_row(slot)[job->columns.replay + 1] = as_uint(weight);
    return journey->arrival_gate >= 0 && !late && !other;
}

INLINE Arrival rehearsed_arrival(const World* world, __global Slot* slot) {
    Arrival arrival = {slot->detector, 0.0f, 0.0f};
#pragma unroll 1
    for (uint label = 1; label < world->job.medium_count; ++label) {
        const float path = as_float(detection_row(slot)[world->job.columns.partial_paths + label - 1]);
        arrival = after_path(arrival, world->media[label], path);
    }
    return arrival;
}

// A photon that rounding lets time out just before its detector has not strayed.
INLINE bool has_strayed(const World* world, const Photon* photon, __global const Slot* slot) {
    const Arrival arrival = photon->journey.arrival;
    const bool arrived =
        photon->state == DETECTED ? slot->detector == arrival.detector : photon->journey.gate >= world->job.grid.gate;
    const float delay = from_clock_units(time_of(&photon->journey)) - arrival.time;
    return !arrived || fabs(delay) > STRAYING_TIME * (arrival.time + 1.0f);
}

// Checks a replayed photon at its end, or starts again a rehearsed one that is detected.
INLINE void end_replay(const World* world, Photon* photon, __global Slot* slot) {
    if (photon->state != DETECTED && photon->state != ENDED) {
        return;
    }
    if (!photon->journey.rehearsing) {
        if (photon->journey.arrival.detector != UNDETECTED && has_strayed(world, photon, slot)) {
            atomic_max(&world->status->fault, (uint)FAULT_STRAYED);
        }
        photon->journey.arrival.detector = UNDETECTED;  // a full arena can bring the photon here again
    } else if (photon->state == DETECTED) {
        photon->journey.arrival = rehearsed_arrival(world, slot);
        photon->journey.rehearsing = false;
        start_photon(world, photon, own_random(world, photon));
    } else {
        photon->state = EMPTY;
    }
}

#else
#define replay_random own_random
#define begin_replay(world, photon, slot) true
#define end_replay(world, photon, slot)
#endif
