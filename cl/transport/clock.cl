// A photon's time and gate.

INLINE Sum clock_units(float time) {
    return convert_long_rte(time * POWER_OF_TWO(-CLOCK_EXPONENT));
}

INLINE float from_clock_units(Sum time) {
    return convert_float(time) * POWER_OF_TWO(CLOCK_EXPONENT);
}

INLINE Sum time_of(const Journey* journey) {
    return upsample(journey->time_high, journey->time_low);
}

INLINE void set_time(Journey* journey, Sum time) {
    journey->time_low = (uint)time;
    journey->time_high = (uint)(time >> 32);
}

INLINE Sum gate_end(const World* world, const Journey* journey) {
    return world->job.first_gate_end + (uint)(journey->gate - world->job.first_gate) * world->job.gate_width;
}

// From the start of the leg.
INLINE float length_to_gate_end(const World* world, const Photon* photon) {
    const float time_left = from_clock_units(gate_end(world, &photon->journey) - time_of(&photon->journey));
    return fmax(time_left, 0.0f) * FIRST(reciprocal((Real)(photon->n)));
}

// -1 before the gates, and at least their number after them.
INLINE int gate_at(const World* world, Sum time) {
    if (time < world->job.first_gate_end) {
        return world->job.first_gate;
    }
    const ulong gates_passed = (ulong)(time - world->job.first_gate_end) / world->job.gate_width + 1;
    return world->job.first_gate + (int)min(gates_passed, (ulong)world->job.grid.gate + 1);
}
