// Turning a unit vector by a polar angle.

typedef struct {
    Vector direction;
    Real cosine;  // of the deflection
} Turn;

INLINE Real sine_from_cosine(Real cosine) {
    return square_root(greater(fma(negated(cosine), cosine, 1.0f), 0.0f));
}

// No component of a photon's direction is zero, so that the distance to each face is finite.
#define NEVER_ZERO 1e-30f

// One Newton step, enough to keep rounding from adding up over many turns.
INLINE Vector renormalize(Vector v) {
    const Real scale = fma(dot_of(v, v), -0.5f, 1.5f);
    const Vector unit = {fma(v.x, scale, NEVER_ZERO), fma(v.y, scale, NEVER_ZERO), fma(v.z, scale, NEVER_ZERO)};
    return unit;
}

// The azimuth is in half turns. The frame around v is that of Duff and others (2017), which has no pole.
INLINE Vector turn(Vector v, Real cosine, Real azimuth) {
    const Real sine = sine_from_cosine(cosine);
    Real across_x, across_y;
    unit_circle(azimuth, &across_y, &across_x);
    across_x *= sine;
    across_y *= sine;
    const Real overlap = fma(across_x, v.x, across_y * v.y);
    const Real keep = fma(negated(overlap), reciprocal(1.0f + fabs(v.z)), cosine);
    const Real lift = real_from_bits(int_from_bits(overlap) ^ (~int_from_bits(v.z) & INT_MIN));  // -overlap sign(z)
    const Vector turned = {fma(v.x, keep, across_x), fma(v.y, keep, across_y), fma(v.z, cosine, lift)};
    return renormalize(turned);
}

// For two-dimensional scenes: the turn stays in the plane normal to `axis`, to the side that the sign of `side` picks.
INLINE Vector turn_in_plane(Vector v, Real cosine, Real side, int axis) {
    const Real sine = copysign(sine_from_cosine(cosine), side);
    const Real first = axis == 0 ? v.y : v.x;
    const Real second = axis == 2 ? v.y : v.z;
    // A source may have tilted the photon out of the plane.
    const Real length = square_root(fma(first, first, second * second));
    const Real a = length > 1e-10f ? first * reciprocal(length) : 1.0f;
    const Real b = length > 1e-10f ? second * reciprocal(length) : 0.0f;
    const Real new_first = fma(a, cosine, -b * sine);
    const Real new_second = fma(b, cosine, a * sine);
    const Real zero = NEVER_ZERO;
    const Vector turned = {axis == 0 ? zero : new_first,
                           axis == 0   ? new_first
                           : axis == 1 ? zero
                                       : new_second,
                           axis == 2 ? zero : new_second};
    return renormalize(turned);
}
