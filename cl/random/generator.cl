// Each photon's own stream: a multiply-with-carry generator of period near 2^63, started from the photon's number.
// The output is the two halves of the state combined, as in D. B. Thomas's MWC64X.

#define MULTIPLIER 4294883355U

typedef struct {
    Uint value, carry;
} Generator;

// The generator of one photon, for scalar code.
typedef struct {
    uint value, carry;
} Random;

INLINE Random photon_random(uint seed, ulong photon) {
    const uint2 bits = philox((uint2)((uint)photon, (uint)(photon >> 32)), seed);
    // A carry of 0 or of MULTIPLIER - 1 could be one of the two fixed points.
    const Random random = {bits.x, 1 + mul_hi(bits.y, MULTIPLIER - 2)};
    return random;
}

INLINE Uint next_bits(Generator* generator) {
    multiply_add_wide(generator->value, MULTIPLIER, generator->carry, &generator->value, &generator->carry);
    return generator->value ^ generator->carry;
}

// Uniform on [0, 1).
INLINE Real unit_uniform(Uint bits) {
    return to_real(int_from_bits(bits >> 8)) * 0x1p-24f;
}

// Uniform on (-1, 1).
INLINE Real signed_uniform(Uint bits) {
    return to_real(int_from_bits(bits)) * 0x1.fffffcp-32f;
}

// Exponential with mean 1, and never 0: no flight in a clear medium may be empty.
// `fraction`, in [0, 1], refines the smallest variates, so that the tail goes on past 32 ln 2.
INLINE Real exponential(Uint bits, Real fraction) {
    return negative_logarithm((to_real(bits) + fraction) * 0x1.ffffep-33f);
}

// The exponential variate of the bits that a generator has just given.
INLINE Real depth_from(Uint bits, Uint generator_value) {
    return exponential(bits, unit_uniform(generator_value));
}

INLINE uint draw_bits(Random* random) {
    Generator generator = {(Uint)(random->value), (Uint)(random->carry)};
    const Uint bits = next_bits(&generator);
    random->value = FIRST(generator.value);
    random->carry = FIRST(generator.carry);
    return FIRST(bits);
}

// Uniform on [0, 1).
INLINE float draw_uniform(Random* random) {
    return FIRST(unit_uniform((Uint)(draw_bits(random))));
}

// One of 0 to count - 1.
INLINE uint draw_index(Random* random, uint count) {
    return count > 1 ? mul_hi(draw_bits(random), count) : 0;
}

INLINE float draw_exponential(Random* random) {
    const uint bits = draw_bits(random);
    return FIRST(depth_from((Uint)(bits), (Uint)(random->value)));
}
