// The frequency domain. A photon's weight turns as exp(-i omega t), which makes absorption complex:
// mua + i omega n / c. Only the deposits need the complex weight; everything else goes by its size.

#if MODULATED

// Taken anew from the clock at the start of each leg, so that rounding does not add up.
INLINE void set_phase(const World* world, Photon* photon) {
    const Complex phase = rotation((Real)(-world->job.turns_per_edge * from_clock_units(time_of(&photon->journey))));
    photon->phasor_real = photon->weight * FIRST(phase.real);
    photon->phasor_imaginary = photon->weight * FIRST(phase.imaginary);
}

// What a complex depth z leaves of the weight, exp(-z), and the mean on the way, (1 - exp(-z)) / z.
typedef struct {
    Complex left, mean;
} Damping;

// Either follows from the other, but the mean would cancel for small z, and what is left for large z.
INLINE Damping damp(Complex z, Mask mask) {
    Complex mean = complex_of(fma(z.real, 1.0f / 120.0f, -1.0f / 24.0f), z.imaginary * (1.0f / 120.0f));
    mean = multiply_add(mean, z, complex_of(1.0f / 6.0f, 0.0f));
    mean = multiply_add(mean, z, complex_of(-0.5f, 0.0f));
    mean = multiply_add(mean, z, complex_of(1.0f, 0.0f));
    Damping damping = {multiply_add(mean, scaled(z, -1.0f), complex_of(1.0f, 0.0f)), mean};
    const Mask large = mask && z.real + z.imaginary > 0.25f;
    if (any_lane(large)) {
        const Complex left = scaled(rotation(z.imaginary * (-0.5f * M_1_PI_F)), decay(z.real));
        const Real square = fma(z.real, z.real, z.imaginary * z.imaginary);
        const Complex inverse = scaled(complex_of(z.real, -z.imaginary), reciprocal(square));
        damping.left = choose_complex(large, left, damping.left);
        damping.mean = choose_complex(large, product(complex_of(1.0f - left.real, -left.imaginary), inverse), mean);
    }
    return damping;
}

// Carries the complex weight over a length, and returns its integral along it.
INLINE Complex modulated_track(const World* world, Packet* packet, Real length, Mask mask) {
    const Complex z = scaled(complex_of(packet->mua, 2.0f * M_PI_F * world->job.turns_per_edge * packet->n), length);
    const Complex before = complex_of(packet->phasor_real, packet->phasor_imaginary);
    const Damping damping = damp(z, mask);
    const Complex after = product(before, damping.left);
    packet->phasor_real = mask ? after.real : before.real;
    packet->phasor_imaginary = mask ? after.imaginary : before.imaginary;
    return scaled(product(before, damping.mean), length);
}

#else
#define set_phase(world, photon)
#endif
