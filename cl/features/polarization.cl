// Polarised light among Mie spheres. A photon's Stokes vector is (1, Q, U, V), referred to its meridian plane: the
// one through its direction and the z axis.

#if POLARIZED

// The axes of the Stokes vector. With the direction they are right-handed.
typedef struct {
    Vector within, across;
} Frame;

// Along the z axis, the meridian plane is that of x.
INLINE Frame meridian_frame(Vector v) {
    const Real radius = square_root(fma(v.x, v.x, v.y * v.y));
    const Real inverse = reciprocal(greater(radius, 1e-10f));
    const Real x = radius > 1e-10f ? v.x * inverse : copysign((Real)(1.0f), v.z);
    const Real y = radius > 1e-10f ? v.y * inverse : 0.0f;
    const Frame frame = {{x * v.z, y * v.z, -radius}, {-y, x, 0.0f}};
    return frame;
}

// Q + iU as seen from axes that are turned by the angle of a unit complex number.
INLINE Complex seen_turned(Complex linear, Complex angle) {
    const Complex back = complex_of(angle.real, -angle.imaginary);
    return product(linear, product(back, back));
}

// A polar angle, and the scattering matrix there over its first element.
typedef struct {
    Real cosine, s12, s33, s34;
} MieEvent;

#define BIN_ENTRY(name, bin) \
    gather_real(&world->mie_bins->name, (bin) * (uint)(sizeof(MieBin) / sizeof(float)), mask, 0.0f)

// Over all azimuths, the polar angle has the density s11 whatever the polarisation. Its bin comes by the alias method.
INLINE MieEvent draw_mie_event(const World* world, Packet* packet, Real u, Mask mask) {
    const Real position = (u + 1.0f) * (0.5f * world->job.mie_bin_count);
    const Uint drawn = min(to_uint(position), world->job.mie_bin_count - 1);
    const Uint first = (packet->label - 1) * world->job.mie_bin_count;
    const Mask stays = unit_uniform(draw_bits_in(packet, mask)) < BIN_ENTRY(share, first + drawn);
    const Uint bin = first + (stays ? drawn : to_uint(BIN_ENTRY(alias, first + drawn)));
    const MieEvent event = {fma(position - to_real(drawn), BIN_ENTRY(width, bin), BIN_ENTRY(least_cosine, bin)),
                            BIN_ENTRY(s12, bin), BIN_ENTRY(s33, bin), BIN_ENTRY(s34, bin)};
    return event;
}

INLINE Turn turn_polarized(const World* world, Packet* packet, Real polar, Real azimuth, Mask mask) {
    const MieEvent event = draw_mie_event(world, packet, polar, mask);
    Complex side = rotation(0.5f * azimuth);
    Complex linear = seen_turned(complex_of(packet->stokes_q, packet->stokes_u), side);
    // The azimuth has the density 1 + s12 Q, with Q in the scattering plane. A quarter turn negates Q, so the draws
    // that rejection would throw away are just those that are missing a quarter turn further on.
    const Mask rejected = signed_uniform(draw_bits_in(packet, mask)) > event.s12 * linear.real;
    side = choose_complex(rejected, complex_of(-side.imaginary, side.real), side);
    linear = choose_complex(rejected, scaled(linear, -1.0f), linear);

    const Frame before = meridian_frame(packet->direction);
    const Vector outward = combine(side.real, before.within, side.imaginary, before.across);
    const Vector normal = combine(-side.imaginary, before.within, side.real, before.across);
    const Vector direction =
        renormalize(combine(event.cosine, packet->direction, sine_from_cosine(event.cosine), outward));

    const Real scale = reciprocal(greater(fma(event.s12, linear.real, 1.0f), 1e-6f));
    const Real u = fma(event.s33, linear.imaginary, event.s34 * packet->stokes_v);
    const Real v = fma(event.s33, packet->stokes_v, -event.s34 * linear.imaginary);
    const Frame after = meridian_frame(direction);
    const Complex stokes = seen_turned(scaled(complex_of(event.s12 + linear.real, u), scale),
                                       complex_of(dot_of(normal, after.across), dot_of(normal, after.within)));
    packet->stokes_q = mask ? stokes.real : packet->stokes_q;
    packet->stokes_u = mask ? stokes.imaginary : packet->stokes_u;
    packet->stokes_v = mask ? v * scale : packet->stokes_v;
    const Turn result = {choose_vector(mask, direction, packet->direction), event.cosine};
    return result;
}

INLINE void polarize(const World* world, Photon* photon) {
    photon->stokes_q = world->job.stokes_q;
    photon->stokes_u = world->job.stokes_u;
    photon->stokes_v = world->job.stokes_v;
}

INLINE void record_stokes(const World* world, const Photon* photon, __global Slot* slot) {
    if (world->job.columns.stokes != NO_COLUMN) {
        const float4 stokes = (float4)(1.0f, photon->stokes_q, photon->stokes_u, photon->stokes_v);
        vstore4(as_uint4(stokes), 0, detection_row(slot) + world->job.columns.stokes);
    }
}

#else
#define polarize(world, photon)
#define record_stokes(world, photon, slot)
#endif
