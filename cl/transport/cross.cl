// The second half of the common path: flights that reach a face of their voxel.

INLINE void follow_varying_scattering(const World* world, Packet* packet, Mask mask) {
#if SIMILARITY
    packet->mus = VARYING_MUS ? gather_real(world->mus, packet->voxel, mask, packet->mus) : packet->mus;
    const Real mus = packet->mus;
#else
    const Real mus = gather_real(world->mus, packet->voxel, mask, 1.0f);
#endif
    const Uint bits = draw_bits_in(packet, mask);
    const Real depth = depth_from(bits, packet->generator.value);
    packet->free_path = mask ? FREE_PATH(packet, mus) : packet->free_path;
    packet->flight_end = mask ? flight_end_from(packet->visit_start, depth, packet->free_path) : packet->flight_end;
}

// Lets the photons that have just crossed a face move on, unless their new voxel calls for a rare event.
INLINE void look_into_voxel(const World* world, Packet* packet, Uint entry, Mask crossed) {
    entry = enter_split_voxel(world, packet, entry, crossed);
    Mask plain = crossed && LABEL_OF(entry) == packet->label;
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
    if (VARYING_G) {
        packet->g = gather_real(world->g, packet->voxel, plain && in_tissue, packet->g);
    }
#if VARYING_MUS || (VARYING_G && SIMILARITY)
    follow_varying_scattering(world, packet, plain && in_tissue);
#endif
#if CLEARANCES
    packet->entry = crossed ? entry : packet->entry;
#endif
    packet->state = plain ? MOVING : crossed ? CROSSED : packet->state;
}

// For photons that were parked at the edge of another window.
INLINE void finish_parked_crossings(const World* world, Packet* packet) {
    if (world->job.chunked) {
        const Mask crossed = packet->state == CROSSED;
        look_into_voxel(world, packet, gather_label(world->labels, packet->voxel, crossed, 0), crossed);
    }
}

// A voxel's entry in the array of labels, or one that will do if the photon knows what it would find.
INLINE Uint entry_ahead(const World* world, const Packet* packet, Uint voxel, Mask mask) {
#if CLEARANCES
    if (packet->entry < WITHOUT_CLEARANCE(0)) {
        return packet->entry + (1 << SHORT_LABEL_BITS);
    }
#endif
    if (!LABEL_SUMMARY) {
        return gather_label(world->labels, voxel, mask, 0);
    }
    const Uint entry = gather_label(world->label_summary, voxel / SUMMARIZED_VOXELS, mask, 0);
    const Mask varied = entry == VARIED;
    return any_lane(varied) ? gather_label(world->labels, voxel, varied, entry) : entry;
}

INLINE void cross_face(const World* world, Packet* packet, Mask mask) {
    const Real face = nearest_face(packet);
    const Mask along_x = mask && packet->to_face.x == face;
    const Mask along_y = mask && !along_x && packet->to_face.y == face;
    const Mask along_z = mask && !along_x && !along_y;
    const Int step = step_along(world, packet->voxel, packet->direction, along_x, along_y);
    const Uint next_voxel = mask ? packet->voxel + uint_from_bits(step) : packet->voxel;
    // Asked for now, so that the wait for it overlaps the deposit.
    const Uint next_entry = entry_ahead(world, packet, next_voxel, mask);

    absorb(world, packet, face, QUEUED, mask);

    packet->to_face.x = along_x ? packet->to_face.x + packet->face_apart.x : packet->to_face.x;
    packet->to_face.y = along_y ? packet->to_face.y + packet->face_apart.y : packet->to_face.y;
    packet->to_face.z = along_z ? packet->to_face.z + packet->face_apart.z : packet->to_face.z;
    packet->voxel = next_voxel;
    packet->step = mask ? step : packet->step;
#if TALLY_LENGTH
    packet->entry_weight = mask ? packet->weight : packet->entry_weight;
#endif
    look_into_voxel(world, packet, next_entry, mask);
}
