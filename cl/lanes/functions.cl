// Elementary functions on lanes, good to about 3e-7. The polynomials are minimax fits.

// 1 / |v|, component by component.
INLINE Vector reciprocal_vector(Vector v) {
    const Vector inverse = {reciprocal(fabs(v.x)), reciprocal(fabs(v.y)), reciprocal(fabs(v.z))};
    return inverse;
}

// -ln x, for a positive normal number.
INLINE Real negative_logarithm(Real x) {
#if NATIVE_FUNCTIONS
    return hardware_log2(x) * -M_LN2_F;
#else
    const Int exponent = (int_from_bits(x) - as_int(M_SQRT1_2_F)) >> 23;
    const Real f = real_from_bits(int_from_bits(x) - (exponent << 23)) - 1.0f;
    const Real square = f * f;
    const Real low = fma(square, fma(f, 0.198939959f, -0.249733854f), fma(f, 0.333350911f, -0.500002878f));
    const Real high = fma(square, -0.103479888f, fma(f, 0.162789893f, -0.1720156f));
    return -fma(fma(high, square * square, low), square, fma(to_real(exponent), M_LN2_F, f));
#endif
}

// exp(-x) for x >= 0.
INLINE Real decay(Real x) {
#if NATIVE_FUNCTIONS
    return hardware_exp2(x * -M_LOG2E_F);
#else
    const Int halvings = to_int(fma(lesser(x, 87.0f), M_LOG2E_F, 0.5f));
    const Real f = fma(to_real(halvings), M_LN2_F, -x);
    const Real tail = fma(fma(fma(f, 0.00837940248f, 0.041899535f), f, 0.166663588f), f, 0.499991337f);
    const Real value = fma(fma(tail, f, 1.0f), f, 1.0f) * real_from_bits((127 - halvings) << 23);
    return x < 87.0f ? value : 0.0f;
#endif
}

// The sine and cosine of pi * half_turns, for half_turns in [-1, 1].
INLINE void unit_circle(Real half_turns, Real* sine, Real* cosine) {
#if NATIVE_FUNCTIONS
    *sine = native_sin(half_turns * M_PI_F);
    *cosine = native_cos(half_turns * M_PI_F);
#else
    // The half angle needs no range reduction.
    const Real h = 0.5f * half_turns;
    const Real z = h * h;
    const Real s =
        h * fma(fma(fma(fma(z, 0.077220129f, -0.598045174f), z, 2.55003138f), z, -5.16770688f), z, 3.14159258f);
    const Real c = fma(fma(fma(fma(z, 0.220080652f, -1.33209386f), z, 4.05845134f), z, -4.93479552f), z, 1.0f);
    *sine = (s + s) * c;
    *cosine = fma(-(s + s), s, 1.0f);
#endif
}

// The entry of a table at `position` steps from its start, linearly interpolated. `last` is its highest index.
INLINE Real interpolate(__global const float* table, uint last, Real position, Mask mask) {
    const Uint below = min(to_uint(position), last);
    const Real low = gather_real(table, below, mask, 0.0f);
    const Real high = gather_real(table, min(below + 1, last), mask, 0.0f);
    return fma(position - to_real(below), high - low, low);
}
