// Continuous absorption along a path of optical depth x.

typedef struct {
    Real mean;  // of the weight along the path, relative to its start: (1 - exp(-x)) / x
    Real left;  // exp(-x)
} Attenuation;

INLINE Attenuation attenuate(Real x, Mask mask) {
    // The closed form cancels for small x, which is also the common case and needs no exponential.
    Attenuation result;
    result.mean = fma(fma(fma(fma(x, 0.00682357579f, -0.0410579251f), x, 0.166568119f), x, -0.499995008f), x, 1.0f);
    result.left = fma(-x, result.mean, 1.0f);
    const Mask thick = mask && x > 0.5f;
    if (any_lane(thick)) {
        const Real left = decay(x);
        result.mean = thick ? (1.0f - left) * reciprocal(x) : result.mean;
        result.left = thick ? left : result.left;
    }
    return result;
}
