// The deposits of a replay: each visit adds its length, or its scattering events, times the photon's credit.

#if REPLAY_SUM
INLINE Complex replayed_visit(Packet* packet, Real length, Mask mask) {
#if REPLAY_EVENTS
    const Real measure = packet->visit_events;
    packet->visit_events = mask ? 0.0f : measure;
#else
    const Real measure = length;
#endif
    return scaled(complex_of(packet->credit_real, packet->credit_imaginary), measure);
}
#endif

#if REPLAY_EVENTS
// With one more event and a credit of 2 at most, a deposit stays within a coarse word.
#define MOST_VISIT_EVENTS 24.0f

INLINE void count_replayed_event(const World* world, Packet* packet, Real cosine, Mask mask) {
    packet->visit_events =
        mask ? packet->visit_events + (REPLAY_MOMENTUM ? 1.0f - cosine : 1.0f) : packet->visit_events;
    const Mask full = mask && packet->visit_events > MOST_VISIT_EVENTS;
    if (any_lane(full)) {
        credit_voxel(world, packet, replayed_visit(packet, 0.0f, full), AT_ONCE, full);
    }
}
#else
#define count_replayed_event(world, packet, cosine, mask)
#endif
