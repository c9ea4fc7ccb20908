// The ends of legs, where the clock, the ledger and the partial paths catch up with the common path.

// Short legs keep their float sums accurate.
#define LONGEST_LEG 256.0f
#define MOST_FLIGHTS_PER_LEG 4096.0f

// A deposit must stay below 64.
#define HEAVIEST_WEIGHT 60.0f

#define ROULETTE_ODDS 10

INLINE float leg_travelled(const Photon* photon) {
    return fmax(photon->journey.leg_length - photon->leg_end + photon->visit_start, 0.0f);
}

INLINE void open_leg(Photon* photon, float length, uint first_cell) {
    photon->journey.leg_length = length;
    photon->leg_end = photon->visit_start + length;
    photon->journey.leg_weight = photon->weight;
    photon->first_cell = first_cell;
#if CLEARANCES
    photon->entry = WITHOUT_CLEARANCE(photon->label);
#endif
#if VARYING_MUA
    photon->leg_depth = 0.0f;
#endif
#if COUNT_SCATTERS
    photon->leg_scatters = 0;
    photon->leg_momentum = 0.0f;
#endif
}

// The draw comes from a hash of the generator's state, since advancing it would make the path depend on absorption.
INLINE bool survives_roulette(Books* books, Photon* photon) {
    const uint2 bits = philox((uint2)(photon->random.value, photon->random.carry), as_uint(photon->weight));
    if (mul_hi(bits.x, (uint)ROULETTE_ODDS) != 0) {
        books->ledger.roulette_losses += ledger_units(photon->weight);
        return false;
    }
    books->ledger.roulette_gains += ledger_units((ROULETTE_ODDS - 1) * photon->weight);
    photon->weight *= ROULETTE_ODDS;
#if TALLY_LENGTH
    photon->entry_weight *= ROULETTE_ODDS;
#endif
    return true;
}

INLINE void begin_leg(const World* world, Books* books, Photon* photon, __global Slot* slot) {
    if (world->job.chunked &&
        (stored_label(world, photon) == BORDER_LABEL || !window_has_gate(world, &photon->journey))) {
        send_away(photon, slot, voxel_coordinates(world, photon->voxel));
        return;
    }
    const bool killed =
        ROULETTE && fabs(photon->weight) < world->job.roulette_weight && !survives_roulette(books, photon);
    // Once its weight has underflowed, only a record of its path can tell that a photon is still there.
    if (killed || (!TRAJECTORIES && fabs(photon->weight) < FLT_MIN && world->job.columns.count == 0)) {
        photon->state = ENDED;
        return;
    }
    const float heaviest = fabs(photon->weight);
    const float longest = heaviest > 2.0f ? HEAVIEST_WEIGHT / heaviest : LONGEST_LEG;
    const float length =
        fmin(fmin(longest, MOST_FLIGHTS_PER_LEG * photon->free_path), length_to_gate_end(world, photon));
    open_leg(photon, length, first_cell_of(world, &photon->journey));
    set_phase(world, photon);
    photon->state = MOVING;
#if TRAJECTORIES
    photon->traced = is_traced(world, &photon->journey);
#endif
}

INLINE void book_absorption(const World* world, Books* books, Photon* photon) {
    const Sum absorbed = ledger_units(photon->leg_absorbed);
    books->ledger.absorbed += absorbed;
    // Medium 1 has whatever the others lack of the total, so that a uniform scene pays nothing here.
    if (photon->label > 1) {
        add_energy(world, photon->label, absorbed);
    }
#if SHARED_PATTERNS
    const uint patterns = world->job.pattern_count;
    for (uint pattern = 0; pattern < patterns; ++pattern) {
        const float share = world->patterns[photon->pattern_cell * patterns + pattern];
        add_energy(world, world->job.medium_count + pattern, ledger_units(photon->leg_absorbed * share));
    }
#endif
    // What is less than the ledger's quantum goes with the next leg.
    photon->leg_absorbed = fma(rint(photon->leg_absorbed * POWER_OF_TWO(-LEDGER_EXPONENT)),
                               -POWER_OF_TWO(LEDGER_EXPONENT), photon->leg_absorbed);
}

INLINE void end_leg(const World* world, Books* books, Photon* photon, __global Slot* slot) {
    const float travelled = leg_travelled(photon);
#if VARYING_MUA
    const float depth = photon->leg_depth;
#else
    const float depth = photon->mua * travelled;
#endif
    // Taken anew from the leg's whole depth, because a running product stalls when each factor rounds to 1.
    photon->weight = weight_after(photon->journey.leg_weight, &photon->journey.weight_residue, depth);
    const Sum time = time_of(&photon->journey) + clock_units(travelled * photon->n);
    set_time(&photon->journey, time);
    if (time > world->job.trapped_time) {
        atomic_max(&world->status->fault, (uint)FAULT_TRAPPED);
    }
    const float events = REPLAY_EVENTS ? 2.0f * travelled / photon->free_path : 0.0f;
    books->deposited = fma(fabs(photon->journey.leg_weight), travelled + 1.0f + events, books->deposited);
    book_absorption(world, books, photon);
    add_leg_to_row(world, photon, slot, travelled);
}

INLINE void end_if_timed_out(const World* world, Books* books, Photon* photon) {
    if (photon->journey.gate >= world->job.grid.gate) {
        books->ledger.timed_out += ledger_units(photon->weight);
        photon->state = ENDED;
    }
}

// For a photon that is OVERDUE: whether its leg was stopped by the end of its gate, and not by a limit on lengths.
INLINE bool reached_gate_end(const World* world, const Photon* photon) {
    return photon->visit_start == photon->leg_end && photon->journey.leg_length >= length_to_gate_end(world, photon);
}

INLINE void go_past_leg(const World* world, Books* books, Photon* photon, bool gate_ends) {
    photon->state = SETTLED;
    if (gate_ends) {
        set_time(&photon->journey, gate_end(world, &photon->journey));
        photon->journey.gate += 1;
        end_if_timed_out(world, books, photon);
    }
}
