// Closing a visit: the photon loses weight, and its voxel is credited.

// Looks at the generator without advancing it, so that paths do not depend on what is tallied.
INLINE Real dither_of(Uint generator_value) {
    return unit_uniform(generator_value);
}

INLINE void deposit(const World* world, Uint cell, Uint pattern_cell, Real amount, Real dither, bool may_be_negative,
                    Mask mask) {
#if SHARED_PATTERNS
    const uint patterns = world->job.tally.patterns;
    for (uint pattern = 0; pattern < patterns; ++pattern) {
        const Real share = gather_real(world->patterns, pattern_cell * patterns + pattern, mask, 0.0f);
        add_to_tally(&world->tally, cell, pattern, amount * share, dither, may_be_negative, mask);
    }
#else
    add_to_tally(&world->tally, cell, 0, amount, dither, may_be_negative, mask);
#endif
}

#if SHARED_PATTERNS
#define PATTERN_CELL(photons) (photons)->pattern_cell
#else
#define PATTERN_CELL(photons) 0
#endif

// Closes the visit at the point `end` of the flight.
INLINE void absorb(const World* world, Packet* packet, Real end, Mask mask) {
    const Real length = end - packet->visit_start;
    const Real depth = packet->mua * length;
    const Attenuation attenuation = attenuate(depth, mask);
    const Real track = packet->weight * length * attenuation.mean;
#if TALLY_LENGTH
    const Real amount = packet->entry_weight * length;
#else
    const Real amount = TALLY_ENERGY ? packet->mua * track : track;
#endif
    if (TALLY) {
        deposit(world, packet->first_cell + packet->voxel, PATTERN_CELL(packet), amount,
                dither_of(packet->generator.value), SIGNED_WEIGHTS, mask && packet->first_cell != NOT_TALLIED);
    }
    packet->weight = mask ? packet->weight * attenuation.left : packet->weight;
    packet->visit_start = mask ? end : packet->visit_start;
    packet->leg_absorbed = mask ? fma(packet->mua, track, packet->leg_absorbed) : packet->leg_absorbed;
#if VARYING_MUA
    packet->leg_depth = mask ? packet->leg_depth + depth : packet->leg_depth;
#endif
}

// Photons that neither half of the common path takes are at the end of their leg. Their visit is closed there, but
// their flight is not cut: that would round the position, and the path would depend on the gates.
INLINE void absorb_overdue(const World* world, Packet* packet) {
    const Mask mask = packet->state == MOVING && !scatters_next(packet) && !crosses_next(packet);
    if (any_lane(mask)) {
        absorb(world, packet, lesser(packet->leg_end, packet->flight_end), mask);
        packet->state = mask ? OVERDUE : packet->state;
    }
}
