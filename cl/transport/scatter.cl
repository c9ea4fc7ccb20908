// The first half of the common path: flights that end within their voxel, and the scattering that follows.

INLINE Real scattering_rate(const Packet* packet) {
#if SIMILARITY
    return packet->scatters_until_isotropic == 0 ? packet->mus * (1.0f - packet->g) : packet->mus;
#else
    return packet->mus;
#endif
}

INLINE Real free_path_of(Real rate) {
    return reciprocal(rate + 1.0f / FAR);
}

INLINE Real flight_length(const Packet* packet) {
    return packet->depth * (SIMILARITY ? free_path_of(scattering_rate(packet)) : packet->free_path);
}

// Both halves decide by this one test, so that exactly one of them takes each moving photon.
INLINE Mask scatters_next(const Packet* packet) {
    const Real flight = flight_length(packet);
    const Vector end = along(packet->offset, packet->direction, flight);
    const Real reach = greater(greater(fabs(end.x), fabs(end.y)), fabs(end.z));
    return reach <= 0.5f && packet->visit + flight <= packet->room;
}

INLINE Real deflection_cosine(const World* world, const Packet* packet, Real u, Mask mask) {
#if PHASE_TABLE
    const uint last = world->job.phase_count - 1;
    const Real cosine = interpolate(world->phase_table, last, (u + 1.0f) * (0.5f * last), mask);
#else
    const Real cosine = henyey_greenstein(packet->g, u);
#endif
#if SIMILARITY
    return packet->scatters_until_isotropic == 0 ? u : cosine;
#else
    return cosine;
#endif
}

INLINE void note_scattering(const World* world, Packet* packet, Real cosine, Mask mask) {
#if COUNT_SCATTERS
    packet->leg_scatters = mask ? packet->leg_scatters + 1 : packet->leg_scatters;
    packet->leg_momentum = mask ? packet->leg_momentum + (1.0f - cosine) : packet->leg_momentum;
#endif
#if SIMILARITY
    const Uint remaining = packet->scatters_until_isotropic;
    packet->scatters_until_isotropic = mask && remaining != 0 ? remaining - 1 : remaining;
#endif
#if TRAJECTORIES
    packet->state = mask ? SCATTERED : packet->state;
#endif
}

INLINE void scatter(const World* world, Packet* packet) {
    const Mask mask = packet->state == MOVING && scatters_next(packet);
    if (!any_lane(mask)) {
        return;
    }
    const Real flight = flight_length(packet);
    packet->offset = choose_vector(mask, along(packet->offset, packet->direction, flight), packet->offset);
    packet->visit = mask ? packet->visit + flight : packet->visit;

    Generator generator = packet->generator;
    const Real cosine = deflection_cosine(world, packet, signed_uniform(next_bits(&generator)), mask);
    const Real azimuth = signed_uniform(next_bits(&generator));
    const Vector turned = TWO_DIMENSIONAL ? turn_in_plane(packet->direction, cosine, azimuth, world->job.flat_axis)
                                          : turn(packet->direction, cosine, azimuth);
    const Real depth = next_depth(&generator);

    packet->direction = choose_vector(mask, turned, packet->direction);
    packet->depth = mask ? depth : packet->depth;
    packet->generator.value = mask ? generator.value : packet->generator.value;
    packet->generator.carry = mask ? generator.carry : packet->generator.carry;
    note_scattering(world, packet, cosine, mask);
}
