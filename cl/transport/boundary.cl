// What happens at a surface between different media, or at a face of the grid.

// Whether the photon is reflected. If not, it is refracted.
INLINE bool reflects(const World* world, Photon* photon, float next_index) {
    if (next_index == photon->n) {
        return false;
    }
    const Interface interface = interface_ahead(world, photon, next_index);
    if (draw_uniform(&photon->random) < interface.reflectance) {
        return true;
    }
    redirect(photon, interface.refracted);
    return false;
}

INLINE void wrap_around(const World* world, Photon* photon, __global Slot* slot) {
    const int3 size = grid_size(world);
    const int3 outside = voxel_coordinates(world, photon->voxel);
    photon->state = WRAPPED;
    move_to(world, photon, slot, outside < 0 ? size - 1 : outside >= size ? 0 : outside);
}

INLINE void escape(const World* world, Books* books, Photon* photon, __global Slot* slot, bool within_grid,
                   bool face_detects) {
    books->ledger.escaped += ledger_units(photon->weight);
    if (REFLECTANCE && within_grid && photon->first_cell != NOT_TALLIED) {
        deposit(world, (Uint)(photon->first_cell + photon->voxel), (Uint)(PATTERN_CELL(photon)),
                complex_of(-photon->weight, 0.0f), dither_of((Uint)(photon->random.value)), AT_ONCE, first_lane_only());
    }
    photon->state = detect(world, photon, slot, face_detects) ? DETECTED : ENDED;
}

// For a photon that has CROSSED a surface or WRAPPED around, and whose leg has ended.
INLINE void meet_surface(const World* world, Books* books, Photon* photon, __global Slot* slot) {
    const int face = crossed_face(photon);
    const uint label = label_ahead(world, photon);
    const bool within_grid = label != BORDER_LABEL;
    const uint inner = world->job.reflect && photon->state != WRAPPED ? BOUNDARY_FRESNEL : BOUNDARY_ABSORBING;
    const uint boundary = within_grid ? inner : world->job.boundaries >> (2 * face) & 3;
    const uint next_label = within_grid ? label : 0;
    const Optics next = optics_at(world, next_label, photon->voxel);

    if (boundary == BOUNDARY_CYCLIC) {
        wrap_around(world, photon, slot);
    } else if (boundary == BOUNDARY_MIRROR || (boundary == BOUNDARY_FRESNEL && reflects(world, photon, next.n))) {
        reflect(world, photon);
        photon->state = SETTLED;
    } else if (next_label == 0) {
        escape(world, books, photon, slot, within_grid, !within_grid && (world->job.detecting_faces >> face & 1));
    } else {
        enter_medium(photon, next_label, next);
        photon->state = SETTLED;
    }
}
