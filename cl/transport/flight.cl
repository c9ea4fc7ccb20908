// Straight flights: how long they are, and which half of the common path takes each photon next.

// A flight that would be longer stops here and goes on unturned, which keeps distances along it accurate.
// The exponential law has no memory, so a flight's length may be drawn anew at any point.
#define LONGEST_FLIGHT 64.0f

// With one more piece and a weight of 2 at most, a deposit then stays within a coarse word.
#define LONGEST_VISIT 24.0f

INLINE Real free_path_of(Real mus) {
    return reciprocal(mus + 1.0f / FAR);
}

INLINE Real flight_end_from(Real start, Real depth, Real free_path) {
    return lesser(fma(depth, free_path, start), LONGEST_FLIGHT);
}

INLINE Real nearest_face(const Packet* packet) {
    return lesser(lesser(packet->to_face.x, packet->to_face.y), packet->to_face.z);
}

// Where the common path hands the photon over, if nothing else comes first.
INLINE Real next_stop(const Packet* packet) {
#if SPLIT_VOXELS
    return lesser(packet->leg_end, packet->to_plane);
#else
    return packet->leg_end;
#endif
}

// The photons that each half of the common path can take next. The rest wait for a rare event.
typedef struct {
    Mask scatters, crosses;
} Moves;

INLINE Mask waiting(Moves moves) {
    return !(moves.scatters | moves.crosses);
}

INLINE Moves next_moves(const Packet* packet) {
    const Real face = nearest_face(packet);
    const Mask moving = packet->state == MOVING;
    const Moves moves = {
        moving & (packet->flight_end <= lesser(face, next_stop(packet))) & (packet->visit_start > -LONGEST_VISIT),
        moving & (face < packet->flight_end) & (face <= next_stop(packet))};
    return moves;
}

#if SIMILARITY
// After its last anisotropic event a photon sees mus (1 - g).
#define FREE_PATH(photons, rate) \
    free_path_of((Real)((photons)->scatters_until_isotropic == 0 ? (rate) * (1.0f - (photons)->g) : (rate)))
#else
#define FREE_PATH(photons, rate) free_path_of((Real)(rate))
#endif

// The rest is for rare events, which find a photon at the start of its visit.

// How far the photon is from the next face along each axis, measured along that axis.
INLINE float3 gaps_to_faces(const Photon* photon, float at) {
    return (from_triple(photon->to_face) - at) * fabs(from_triple(photon->direction));
}

// Points the photon in a direction, in which the faces ahead are `gaps` away.
INLINE void aim(Photon* photon, float3 direction, float3 gaps) {
    const float3 size = fmax(fabs(direction), NEVER_ZERO);
    const float3 apart = first_vector(reciprocal_vector(spread(size)));
    photon->direction = to_triple(copysign(size, direction));
    photon->face_apart = to_triple(apart);
    photon->to_face = to_triple(fma(gaps, apart, photon->visit_start));
}

INLINE void take_optics(Photon* photon, Optics optics) {
    photon->mua = optics.mua;
    photon->g = optics.g;
    photon->n = optics.n;
    photon->free_path = FIRST(FREE_PATH(photon, optics.mus));
#if SIMILARITY
    photon->mus = optics.mus;
#endif
}

INLINE void enter_medium(Photon* photon, uint label, Optics optics) {
    photon->label = label;
    take_optics(photon, optics);
    const Real depth = (Real)(draw_exponential(&photon->random));
    photon->flight_end = FIRST(flight_end_from((Real)(photon->visit_start), depth, (Real)(photon->free_path)));
}

#define NO_AXIS 3

// The lowest bit of a step is that of the voxel's place in its brick.
INLINE int axis_of_step(int step) {
    return step == 0 ? NO_AXIS : step & 1 ? 0 : step & 2 ? 1 : 2;
}
