// The surface that a photon has come to: a face of its new voxel, or the plane through a split one.

// The label on the other side.
INLINE uint label_ahead(const World* world, Photon* photon) {
    const uint label = stored_label(world, photon);
    if (SPLIT_VOXELS && label == MIXED_LABEL) {
        return split_label_ahead(world, photon);
    }
    if (MIXTURES && label == MIXED_LABEL) {
        const MixedVoxel mixed = world->mixtures[photon->voxel];
        return draw_index(&photon->random, 32767) < mixed.share ? mixed.other : mixed.label;
    }
    return label;
}

INLINE Interface interface_ahead(const World* world, const Photon* photon, float next_index) {
    const float3 direction = from_triple(photon->direction);
    return is_on_plane(photon) ? oblique_fresnel(direction, plane_normal(photon), photon->n, next_index)
                               : fresnel(direction, axis_of_step(photon->step), photon->n, next_index);
}

// Where a component changes sign, which it can only at a plane, the face ahead is the opposite one.
INLINE void redirect(Photon* photon, float3 direction) {
    const float3 gaps = gaps_to_faces(photon, photon->visit_start);
    const int3 reversed = signbit(direction) != signbit(from_triple(photon->direction));
    aim(photon, direction, SPLIT_VOXELS ? select(gaps, 1.0f - gaps, reversed) : gaps);
}

INLINE void reflect(const World* world, Photon* photon) {
    const float3 direction = from_triple(photon->direction);
    if (is_on_plane(photon)) {
        redirect(photon, direction - 2.0f * dot(direction, plane_normal(photon)) * plane_normal(photon));
        return;
    }
    // The next face along the axis is one whole voxel away, as it was before.
    const int axis = axis_of_step(photon->step);
    photon->direction = to_triple(with_component(direction, axis, -component(direction, axis)));
    photon->voxel += FIRST(step_along(world, (Uint)(photon->voxel), spread(from_triple(photon->direction)),
                                      (Int)(axis) == 0, (Int)(axis) == 1));
}
