// The first half of the common path: flights that end within their voxel, and the scattering that follows.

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

// Lanes outside the mask keep their direction.
INLINE Turn draw_turn(const World* world, Packet* packet, Real polar, Real azimuth, Mask mask) {
#if POLARIZED
    return turn_polarized(world, packet, polar, azimuth, mask);
#else
    const Real deflection = deflection_cosine(world, packet, polar, mask);
    const Real cosine = mask ? deflection : 1.0f;
#if TWO_DIMENSIONAL
    const Vector turned = turn_in_plane(packet->direction, cosine, azimuth, world->job.flat_axis);
    const Turn result = {choose_vector(mask, turned, packet->direction), cosine};
#else
    const Turn result = {turn(packet->direction, cosine, azimuth), cosine};
#endif
    return result;
#endif
}

INLINE void note_scattering(const World* world, Packet* packet, Real cosine, Mask mask) {
    count_replayed_event(world, packet, cosine, mask);
#if COUNT_SCATTERS
    packet->leg_scatters = mask ? packet->leg_scatters + 1 : packet->leg_scatters;
    packet->leg_momentum = mask ? packet->leg_momentum + (1.0f - cosine) : packet->leg_momentum;
#endif
#if SIMILARITY
    const Uint remaining = packet->scatters_until_isotropic;
    packet->scatters_until_isotropic = mask && remaining != 0 ? remaining - 1 : remaining;
    packet->free_path = mask ? FREE_PATH(packet, packet->mus) : packet->free_path;
#endif
#if TRAJECTORIES
    packet->state = mask && packet->traced != 0 ? SCATTERED : packet->state;
#endif
}

// Where the new flight meets the next face along one axis. It is the opposite face if the photon has turned back.
INLINE Real next_face(Real remaining, Real old_direction, Real new_direction, Real face_apart) {
    const Real gap = remaining * fabs(old_direction);
    return fabs((int_from_bits(old_direction) ^ int_from_bits(new_direction)) < 0 ? 1.0f - gap : gap) * face_apart;
}

INLINE void start_next_flight(Packet* packet, Vector direction, Real depth, Mask mask) {
    turn_before_plane(packet, direction, mask);
    const Real flown = packet->flight_end;
    const Vector apart = reciprocal_vector(direction);
    const Vector to_face = {next_face(packet->to_face.x - flown, packet->direction.x, direction.x, apart.x),
                            next_face(packet->to_face.y - flown, packet->direction.y, direction.y, apart.y),
                            next_face(packet->to_face.z - flown, packet->direction.z, direction.z, apart.z)};
    packet->direction = choose_vector(mask, direction, packet->direction);
    packet->face_apart = choose_vector(mask, apart, packet->face_apart);
    packet->to_face = choose_vector(mask, to_face, packet->to_face);
    packet->visit_start = mask ? packet->visit_start - flown : packet->visit_start;
    packet->leg_end = mask ? packet->leg_end - flown : packet->leg_end;
    packet->flight_end = mask ? lesser(depth * packet->free_path, LONGEST_FLIGHT) : flown;
}

INLINE void scatter(const World* world, Packet* packet, Mask mask) {
    // Two draws serve three variates: the azimuth takes the low bits, which the other two round away.
    Generator generator = packet->generator;
    const Uint polar_bits = next_bits(&generator);
    const Uint depth_bits = next_bits(&generator);
    const Real polar = signed_uniform(polar_bits);
    const Real azimuth = signed_uniform((polar_bits << 24) + (depth_bits << 16));
    packet->generator.value = mask ? generator.value : packet->generator.value;
    packet->generator.carry = mask ? generator.carry : packet->generator.carry;

    const Mask turns = mask && packet->flight_end < LONGEST_FLIGHT;
    const Turn turned = draw_turn(world, packet, polar, azimuth, turns);
    note_scattering(world, packet, turned.cosine, turns);
    start_next_flight(packet, turned.direction, exponential(depth_bits, fabs(polar)), mask);
}
