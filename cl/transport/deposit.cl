// From a photon to the tally cell of its voxel.

// Looks at the generator without advancing it, so that paths do not depend on what is tallied.
INLINE Real dither_of(Uint generator_value) {
    return unit_uniform(generator_value);
}

#if SHARED_PATTERNS
#define PATTERN_CELL(photons) (photons)->pattern_cell
#else
#define PATTERN_CELL(photons) 0
#endif

// Only the deposits of crossings have room kept for them in the queue. The rare others are made at once.
typedef enum { QUEUED, AT_ONCE } Delivery;

INLINE void deposit_value(const World* world, Uint value, Real amount, Real dither, Delivery delivery, Mask mask) {
    Deposits deposits = quantize(value, amount, dither);
    mask = mask && deposits.quanta != 0;
    if (delivery == QUEUED) {
        enqueue(&world->tally, world->queue, deposits, mask);
        return;
    }
    FOR_EACH_LANE (lane, mask) {
        add_to_tally(&world->tally, LANE(uint, deposits.target, lane), LANE(uint, deposits.quanta, lane));
    }
}

INLINE void deposit_parts(const World* world, Uint value, Complex amount, Real dither, Delivery delivery, Mask mask) {
    deposit_value(world, value, amount.real, dither, delivery, mask);
    if (COMPLEX) {
        deposit_value(world, value + 1, amount.imaginary, dither, delivery, mask);
    }
}

INLINE void deposit(const World* world, Uint cell, Uint pattern_cell, Complex amount, Real dither, Delivery delivery,
                    Mask mask) {
#if SHARED_PATTERNS
    const uint patterns = world->job.pattern_count;
    for (uint pattern = 0; pattern < patterns; ++pattern) {
        const Real share = gather_real(world->patterns, pattern_cell * patterns + pattern, mask, 0.0f);
        deposit_parts(world, (cell * patterns + pattern) * PARTS, scaled(amount, share), dither, delivery, mask);
    }
#else
    deposit_parts(world, cell * PARTS, amount, dither, delivery, mask);
#endif
}

INLINE void credit_voxel(const World* world, const Packet* packet, Complex amount, Delivery delivery, Mask mask) {
    deposit(world, packet->first_cell + packet->voxel, PATTERN_CELL(packet), amount, dither_of(packet->generator.value),
            delivery, mask && packet->first_cell != NOT_TALLIED);
}
