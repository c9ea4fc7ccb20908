// From a photon to the tally cell of its voxel.

// Looks at the generator without advancing it, so that paths do not depend on what is tallied.
INLINE Real dither_of(Uint generator_value) {
    return unit_uniform(generator_value);
}

// `part` is 1 for the imaginary part.
INLINE void deposit(const World* world, Uint cell, Uint pattern_cell, uint part, Real amount, Real dither,
                    bool may_be_negative, Mask mask) {
#if SHARED_PATTERNS
    const uint patterns = world->job.pattern_count;
    for (uint pattern = 0; pattern < patterns; ++pattern) {
        const Real share = gather_real(world->patterns, pattern_cell * patterns + pattern, mask, 0.0f);
        add_to_tally(&world->tally, cell, pattern * PARTS + part, amount * share, dither, may_be_negative, mask);
    }
#else
    add_to_tally(&world->tally, cell, part, amount, dither, may_be_negative, mask);
#endif
}

#if SHARED_PATTERNS
#define PATTERN_CELL(photons) (photons)->pattern_cell
#else
#define PATTERN_CELL(photons) 0
#endif

INLINE void credit_voxel(const World* world, const Packet* packet, Complex amount, Mask mask) {
#pragma unroll
    for (uint part = 0; part < PARTS; ++part) {
        deposit(world, packet->first_cell + packet->voxel, PATTERN_CELL(packet), part,
                part == 0 ? amount.real : amount.imaginary, dither_of(packet->generator.value),
                SIGNED_WEIGHTS || COMPLEX, mask && packet->first_cell != NOT_TALLIED);
    }
}
