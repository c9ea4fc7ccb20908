// Between the whole grid and the window that is on the device. A photon that leaves the window is parked as it is,
// and nothing in its record shows that it was: that is why chunks do not change the result.

INLINE int3 grid_size(const World* world) {
    return (int3)(world->job.grid.x, world->job.grid.y, world->job.grid.z);
}

INLINE int3 voxel_coordinates(const World* world, uint voxel) {
    const Window window = world->job.window;
    const uint z = voxel / window.plane;
    const uint within_plane = voxel - z * window.plane;
    const uint y = within_plane / window.row;
    const int3 brick = (int3)((within_plane - y * window.row) / BRICK, y, z);
    const int3 padded = 2 * brick + ((int3)(voxel, voxel >> 1, voxel >> 2) & 1);
    return padded + (int3)(window.origin.x - 1, window.origin.y - 1, window.origin.z - 1);
}

// To the next voxel along x, along y, or else along z. It lies in the same brick or in the next.
INLINE Int step_along(const World* world, Uint voxel, Vector direction, Mask along_x, Mask along_y) {
    const Window window = world->job.window;
    const Real sign = along_x ? direction.x : along_y ? direction.y : direction.z;
    const Uint near = along_x ? (Uint)(1) : along_y ? (Uint)(2) : (Uint)(4);
    const Uint far = along_x ? (Uint)(BRICK - 1) : along_y ? (Uint)(window.next_row) : (Uint)(window.next_plane);
    const Uint backward = uint_from_bits(int_from_bits(sign) >> 31);
    const Uint size = ((voxel ^ backward) & near) == 0 ? near : far;
    return int_from_bits((size ^ backward) - backward);
}

// For a visit that began on an earlier flight, this is the start of the present one.
INLINE float3 grid_position(const World* world, const Photon* photon) {
    const float3 gaps = gaps_to_faces(photon, fmax(photon->visit_start, 0.0f));
    const float3 within = from_triple(photon->direction) > 0.0f ? 1.0f - gaps : gaps;
    // On the face that it has just crossed, the photon is put exactly.
    const int axis = photon->state == CROSSED ? axis_of_step(photon->step) : NO_AXIS;
    return convert_float3(voxel_coordinates(world, photon->voxel)) + with_component(within, axis, photon->step < 0);
}

INLINE int place_component(Place place, int axis) {
    return axis == 0 ? place.x : axis == 1 ? place.y : place.z;
}

// Numbered -x, -y, -z, +x, +y, +z.
INLINE int crossed_face(const Photon* photon) {
    return axis_of_step(photon->step) + (photon->step < 0 ? 0 : 3);
}

INLINE bool window_reaches_face(const World* world, int face) {
    const int axis = face < 3 ? face : face - 3;
    const int start = place_component(world->job.window.origin, axis);
    const int end = start + place_component(world->job.window.size, axis);
    return face < 3 ? start == 0 : end == place_component(world->job.grid, axis);
}

// The gate that the photon's deposits go to; -1 is none.
INLINE int tallied_gate(const Journey* journey) {
#if REPLAY
    return REPLAY_SUM || journey->rehearsing ? journey->arrival_gate : journey->gate;
#else
    return journey->gate;
#endif
}

INLINE uint slab_of(const World* world, const Journey* journey) {
    const uint source = world->job.emitters_apart ? journey->emitter : 0;
#if REPLAY
    if (world->job.replayed_detector < 0) {
        return source * world->job.detector_count + journey->arrival.detector - 1;
    }
#endif
    return source;
}

INLINE bool window_has_gate(const World* world, const Journey* journey) {
    return (uint)(max(tallied_gate(journey), 0) - world->job.window.origin.gate) < world->job.window.size.gate;
}

INLINE uint first_cell_of(const World* world, const Journey* journey) {
    const Window window = world->job.window;
    const uint layer = slab_of(world, journey) * window.size.gate + (tallied_gate(journey) - window.origin.gate);
    return tallied_gate(journey) < 0 ? NOT_TALLIED : layer * window.voxels;
}

INLINE void send_away(Photon* photon, __global Slot* slot, int3 coordinates) {
    const Place place = {coordinates.x, coordinates.y, coordinates.z, max(tallied_gate(&photon->journey), 0)};
    slot->place = place;
    photon->journey.away = true;
}

// Puts the photon in a voxel of the grid, or sends it away if the window does not hold that voxel.
INLINE void move_to(const World* world, Photon* photon, __global Slot* slot, int3 coordinates) {
    const Window window = world->job.window;
    const uint3 inner = as_uint3(coordinates - (int3)(window.origin.x, window.origin.y, window.origin.z));
    if (inner.x < window.size.x && inner.y < window.size.y && inner.z < window.size.z) {
        photon->voxel = voxel_index(window, inner.x + 1, inner.y + 1, inner.z + 1);
    } else {
        send_away(photon, slot, coordinates);
    }
}

INLINE void park(const World* world, Books* books, Photon* photon, __global Slot* slot) {
    __global Word* record = new_record(world, books, slot_words(world));
    if (record) {
        slot->kind = RECORD_PARKED;
        *stored_photon(slot) = *photon;
        copy_words(record, (__global const Word*)slot, slot_words(world));
        photon->journey.away = false;
        photon->state = EMPTY;
    }
}

// The host sends only photons whose place is in the window.
INLINE void resume(const World* world, Photon* photon, __global Slot* slot, uint ticket) {
    copy_words((__global Word*)slot, world->inbox + ticket * slot_words(world), slot_words(world));
    *photon = *stored_photon(slot);
    photon->journey.away = false;
    move_to(world, photon, slot, (int3)(slot->place.x, slot->place.y, slot->place.z));
    if (photon->first_cell != NOT_TALLIED) {
        photon->first_cell = first_cell_of(world, &photon->journey);
    }
}
