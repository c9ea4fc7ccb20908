// Closing a visit: the photon loses weight, and its voxel is credited.

// What the visit adds to its voxel. `track` is the integral of the weight along it.
INLINE Complex visit_amount(const World* world, Packet* packet, Real length, Real track, Mask mask) {
#if REPLAY_SUM
    return replayed_visit(packet, length, mask);
#elif MODULATED
    return modulated_track(world, packet, length, mask);
#elif TALLY_LENGTH
    return complex_of(packet->entry_weight * length, 0.0f);
#else
    return complex_of(TALLY_ENERGY ? packet->mua * track : track, 0.0f);
#endif
}

// Closes the visit at the point `end` of the flight.
INLINE void absorb(const World* world, Packet* packet, Real end, Delivery delivery, Mask mask) {
    const Real length = end - packet->visit_start;
    const Real depth = packet->mua * length;
    const Attenuation attenuation = attenuate(depth, mask);
    const Real track = packet->weight * length * attenuation.mean;
    if (TALLY) {
        credit_voxel(world, packet, visit_amount(world, packet, length, track, mask), delivery, mask);
    }
    packet->weight = mask ? packet->weight * attenuation.left : packet->weight;
    packet->visit_start = mask ? end : packet->visit_start;
    packet->leg_absorbed = mask ? fma(packet->mua, track, packet->leg_absorbed) : packet->leg_absorbed;
#if VARYING_MUA
    packet->leg_depth = mask ? packet->leg_depth + depth : packet->leg_depth;
#endif
}

// Photons that neither half of the common path takes are at the end of their leg. Their visit is closed there, but
// their flight is not cut: that would round the position, and the path would depend on the gates.
INLINE void absorb_overdue(const World* world, Packet* packet, Mask stopped) {
    const Mask mask = stopped && packet->state == MOVING;
    if (any_lane(mask)) {
        absorb(world, packet, lesser(next_stop(packet), packet->flight_end), AT_ONCE, mask);
        packet->state = mask ? OVERDUE : packet->state;
    }
}
