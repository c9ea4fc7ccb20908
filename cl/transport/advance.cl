// The second half of the common path: flights that reach a face of their voxel, or the end of their leg.

INLINE Real face_offset(Real direction) {
    return copysign((Real)(0.5f), direction);
}

INLINE Real distance_to_face(Real offset, Real direction) {
    return fabs(face_offset(direction) - offset) * reciprocal(fabs(direction) + 1e-20f);
}

INLINE Int signed_stride(Real direction, Int stride) {
    return int_from_bits(direction) < 0 ? -stride : stride;
}

// Lets the photons that have just crossed a face move on, unless their new voxel calls for a rare event.
INLINE void look_into_voxel(const World* world, Packet* packet, Mask crossed) {
    Mask plain = crossed && gather_label(world->labels, packet->voxel) == packet->label;
    const Mask in_tissue = packet->label != 0;
    if (ROULETTE) {
        plain = plain && fabs(packet->weight) >= world->job.roulette_weight;
    }
    if (VARYING_N) {
        plain = plain && gather_real(world->n, packet->voxel, plain && in_tissue, packet->n) == packet->n;
    }
    if (VARYING_MUA) {
        packet->mua = gather_real(world->mua, packet->voxel, plain && in_tissue, packet->mua);
    }
    if (VARYING_MUS) {
        packet->mus = gather_real(world->mus, packet->voxel, plain && in_tissue, packet->mus);
        packet->free_path = plain ? free_path_of(packet->mus) : packet->free_path;
    }
    if (VARYING_G) {
        packet->g = gather_real(world->g, packet->voxel, plain && in_tissue, packet->g);
    }
    packet->state = plain ? MOVING : packet->state;
}

// Moves the photons by `length`, to the face along x, else along y, else along z, and into the voxel behind it.
INLINE void cross_face(const World* world, Packet* packet, Real length, Mask along_x, Mask along_y, Mask mask) {
    const Vector direction = packet->direction;
    Vector offset = along(packet->offset, direction, length);
    offset.x = along_x ? -face_offset(direction.x) : offset.x;
    offset.y = along_y ? -face_offset(direction.y) : offset.y;
    offset.z = along_x || along_y ? offset.z : -face_offset(direction.z);
    packet->offset = choose_vector(mask, offset, packet->offset);

    const Int stride = along_x ? (Int)(1) : along_y ? (Int)(world->job.window.row) : (Int)(world->job.window.plane);
    const Int step = signed_stride(along_x ? direction.x : along_y ? direction.y : direction.z, stride);
    packet->voxel = mask ? packet->voxel + uint_from_bits(step) : packet->voxel;
    const Int state = along_x ? (Int)(CROSSED) : along_y ? (Int)(CROSSED + 1) : (Int)(CROSSED + 2);
    packet->state = mask ? state : packet->state;

    const Real depth = greater(fma(-length, scattering_rate(packet), packet->depth), LEAST_DEPTH);
    packet->depth = mask ? depth : packet->depth;
    packet->room = mask ? lesser(packet->leg_length - packet->leg_travelled, LONGEST_VISIT) : packet->room;
#if TALLY_LENGTH
    packet->entry_weight = mask ? packet->weight : packet->entry_weight;
#endif
    look_into_voxel(world, packet, mask);
}

INLINE void advance(const World* world, Packet* packet) {
    const Mask mask = packet->state == MOVING && !scatters_next(packet);
    if (!any_lane(mask)) {
        return;
    }
    const Real to_x = distance_to_face(packet->offset.x, packet->direction.x);
    const Real to_y = distance_to_face(packet->offset.y, packet->direction.y);
    const Real to_z = distance_to_face(packet->offset.z, packet->direction.z);
    const Real length = lesser(lesser(to_x, to_y), to_z);
    const Real whole_visit = packet->visit + length;
    const Mask crosses = whole_visit <= packet->room;

    // A piece that would pass the end of the leg is paid for up to there, but not flown: cutting it would round the
    // position, and the path would depend on the gates.
    const Real paid = greater(lesser(whole_visit, packet->room), 0.0f);
    absorb(world, packet, paid, mask);
    packet->visit = mask ? (crosses ? 0.0f : packet->visit - paid) : packet->visit;
    packet->state = mask ? OVERDUE : packet->state;

    const Mask along_x = to_x == length;
    cross_face(world, packet, length, along_x, !along_x && to_y == length, mask && crosses);
}
