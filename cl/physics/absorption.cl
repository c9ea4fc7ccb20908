// Continuous absorption along a path of optical depth x.

typedef struct {
    Real mean;  // of the weight along the path, relative to its start: (1 - exp(-x)) / x
    Real left;  // exp(-x)
} Attenuation;

// The closed form of the mean cancels for small x, where a polynomial stands in.
INLINE Attenuation attenuate(Real x, Mask mask) {
    Attenuation result;
#if NATIVE_FUNCTIONS
    const Real thin_mean = fma(fma(x, 0.1654f, -0.5f), x, 1.0f);
    result.left = x < 0.03f ? fma(negated(x), thin_mean, 1.0f) : decay(x);
    result.mean = x < 0.03f ? thin_mean : (1.0f - result.left) * reciprocal(x);
#else
    // A wider polynomial spares a CPU the exponential nearly always.
    result.mean = fma(fma(fma(fma(x, 0.00682357579f, -0.0410579251f), x, 0.166568119f), x, -0.499995008f), x, 1.0f);
    result.left = fma(-x, result.mean, 1.0f);
    const Mask thick = mask && x > 0.5f;
    if (any_lane(thick)) {
        const Real left = decay(x);
        result.mean = thick ? (1.0f - left) * reciprocal(x) : result.mean;
        result.left = thick ? left : result.left;
    }
#endif
    return result;
}

// The weight that is left after the depth x. What rounding takes from it is kept in `residue` for the next time,
// so that losses far below the weight's last bit still add up.
INLINE float weight_after(float weight, float* residue, float x) {
    const Attenuation attenuation = attenuate((Real)(x), first_lane_only());
    const float change = fma(-weight * x, FIRST(attenuation.mean), *residue);
    const float left = x < 0.03f ? weight + change : weight * FIRST(attenuation.left);
    *residue = x < 0.03f ? change - (left - weight) : 0.0f;
    return left;
}
