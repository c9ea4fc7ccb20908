// Closing a visit: the photon loses weight, and its voxel is credited.

// With a weight of 2 at most, this keeps a deposit within a coarse word.
#define LONGEST_VISIT 30.0f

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

INLINE void absorb(const World* world, Packet* packet, Real length, Mask mask) {
    const Real depth = packet->mua * length;
    const Attenuation attenuation = attenuate(depth, mask);
    const Real track = packet->weight * length * attenuation.mean;
    const Real energy = packet->mua * track;
#if TALLY_LENGTH
    const Real amount = packet->entry_weight * length;
#else
    const Real amount = TALLY_ENERGY ? energy : track;
#endif
    if (TALLY) {
        deposit(world, packet->first_cell + packet->voxel, PATTERN_CELL(packet), amount,
                dither_of(packet->generator.value), SIGNED_WEIGHTS, mask && packet->first_cell != NOT_TALLIED);
    }
    packet->weight = mask ? packet->weight * attenuation.left : packet->weight;
    packet->leg_travelled = mask ? packet->leg_travelled + length : packet->leg_travelled;
    packet->leg_depth = mask ? packet->leg_depth + depth : packet->leg_depth;
    packet->leg_absorbed = mask ? packet->leg_absorbed + energy : packet->leg_absorbed;
}
