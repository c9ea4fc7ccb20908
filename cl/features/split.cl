// Split voxels: a plane divides a voxel between two media. The common path keeps the distance to the plane, and a leg
// that reaches it ends there. Rare events then treat the plane as they do a face.

#if SPLIT_VOXELS

// Values of `to_plane` that rare events leave behind. The plane is found anew before the photon moves on.
#define PLANE_UNKNOWN (-FAR)
#define ON_PLANE (-2.0f * FAR)

// A flight flatter than this passes the plane by, since a reflection would be lost in rounding.
#define FLATTEST_APPROACH 1e-5f

// A whole voxel has a normal of zero.
typedef struct {
    Uint lower, upper;
    Vector normal;
    Real height;  // of the photon above the plane
} Cut;

INLINE Int split_word(const World* world, Uint voxel, uint word, Mask mask) {
    return int_from_bits(gather_real((__global const float*)world->splits + word, voxel * 3, mask, 0.0f));
}

INLINE Real from_centre(Real direction, Real to_face, Real at) {
    return fma(at - to_face, direction, copysign((Real)(0.5f), direction));
}

INLINE Cut cut_at(const World* world, Uint voxel, Vector direction, Vector to_face, Real at, Mask mask) {
    const Uint labels = uint_from_bits(split_word(world, voxel, 0, mask));
    const Int xy = split_word(world, voxel, 1, mask);
    const Int z_offset = split_word(world, voxel, 2, mask);
    const float unit = 1.0f / SPLIT_UNIT;
    const Vector normal = {to_real(xy << 16 >> 16) * unit, to_real(xy >> 16) * unit,
                           to_real(z_offset << 16 >> 16) * unit};
    const Vector position = {from_centre(direction.x, to_face.x, at), from_centre(direction.y, to_face.y, at),
                             from_centre(direction.z, to_face.z, at)};
    const Cut cut = {labels & 0xffff, labels >> 16, normal,
                     fma(to_real(z_offset >> 16), -unit, dot_of(normal, position))};
    return cut;
}

// Neighbouring planes do not quite join. A photon that comes through a face this near to the plane keeps its medium,
// and so meets the plane instead of the step between them. A beam along the voxels' edges would meet nothing but steps.
#define SEAM 0.05f

INLINE Mask arrives_above(Cut cut, Uint label) {
    return cut.height > (label == cut.upper ? (Real)(-SEAM) : label == cut.lower ? (Real)(SEAM) : (Real)(0.0f));
}

INLINE Real plane_ahead(Real at, Real gap, Real approach) {
    return approach > FLATTEST_APPROACH ? fma(gap, reciprocal(approach), at) : FAR;
}

// The normal that a photon keeps points away from its own side, and the gap is that at the start of its flight.
INLINE void face_plane(Packet* packet, Cut cut, Mask above, Mask mask) {
    const Real sign = above ? (Real)(-1.0f) : (Real)(1.0f);
    const Vector normal = {sign * cut.normal.x, sign * cut.normal.y, sign * cut.normal.z};
    const Real gap = greater(-sign * cut.height, 0.0f);
    const Real approach = dot_of(normal, packet->direction);
    packet->plane_x = mask ? normal.x : packet->plane_x;
    packet->plane_y = mask ? normal.y : packet->plane_y;
    packet->plane_z = mask ? normal.z : packet->plane_z;
    packet->plane_gap = mask ? fma(packet->visit_start, approach, gap) : packet->plane_gap;
    packet->to_plane = mask ? plane_ahead(packet->visit_start, gap, approach) : packet->to_plane;
}

// For photons that have just crossed a face: the voxel's entry, with the label of the side that they are on.
INLINE Uint enter_split_voxel(const World* world, Packet* packet, Uint entry, Mask crossed) {
    const Mask split = crossed && LABEL_OF(entry) == MIXED_LABEL;
    packet->to_plane = crossed ? FAR : packet->to_plane;
    packet->plane_gap = crossed ? FAR : packet->plane_gap;
    if (!any_lane(split)) {
        return entry;
    }
    const Cut cut = cut_at(world, packet->voxel, packet->direction, packet->to_face, packet->visit_start, split);
    const Mask above = arrives_above(cut, packet->label);
    face_plane(packet, cut, above, split);
    return split ? WITHOUT_CLEARANCE(above ? cut.upper : cut.lower) : entry;
}

// After rare events. A photon may be on the plane, so its label tells the side, and not its position.
INLINE void find_planes(const World* world, Packet* packet) {
    const Mask mask = packet->state == MOVING && packet->to_plane <= PLANE_UNKNOWN;
    if (any_lane(mask)) {
        const Cut cut = cut_at(world, packet->voxel, packet->direction, packet->to_face, packet->visit_start, mask);
        face_plane(packet, cut, packet->label == cut.upper, mask);
    }
}

// At the end of a flight, before the photon takes its new direction.
INLINE void turn_before_plane(Packet* packet, Vector direction, Mask mask) {
    const Vector normal = {packet->plane_x, packet->plane_y, packet->plane_z};
    const Real gap = greater(fma(-packet->flight_end, dot_of(normal, packet->direction), packet->plane_gap), 0.0f);
    packet->plane_gap = mask ? gap : packet->plane_gap;
    packet->to_plane = mask ? plane_ahead(0.0f, gap, dot_of(normal, direction)) : packet->to_plane;
}

// The rest is for rare events.

INLINE void forget_plane(Photon* photon) {
    photon->to_plane = PLANE_UNKNOWN;
}

// A photon whose leg has ended at the plane has CROSSED it, with no step from voxel to voxel.
INLINE void notice_plane(Photon* photon) {
    if (photon->state == CROSSED) {
        forget_plane(photon);
    } else if (photon->state == OVERDUE && photon->visit_start == photon->to_plane) {
        photon->to_plane = ON_PLANE;
        photon->state = CROSSED;
        photon->step = 0;
    }
}

INLINE bool is_on_plane(const Photon* photon) {
    return photon->to_plane == ON_PLANE;
}

// For a photon that is on the plane, or has just come into the voxel.
INLINE uint split_label_ahead(const World* world, const Photon* photon) {
    const Cut cut = cut_at(world, (Uint)(photon->voxel), spread(from_triple(photon->direction)),
                           spread(from_triple(photon->to_face)), (Real)(photon->visit_start), first_lane_only());
    const bool above = is_on_plane(photon) ? photon->label != FIRST(cut.upper)
                       : photon->step == 0 ? FIRST(cut.height) > 0.0f
                                           : FIRST(arrives_above(cut, (Uint)(photon->label))) != 0;
    return above ? FIRST(cut.upper) : FIRST(cut.lower);
}

INLINE float3 plane_normal(const Photon* photon) {
    return normalize((float3)(photon->plane_x, photon->plane_y, photon->plane_z));
}

#else
#define enter_split_voxel(world, packet, entry, crossed) (entry)
#define find_planes(world, packet)
#define turn_before_plane(packet, direction, mask)
#define forget_plane(photon)
#define notice_plane(photon)
#define is_on_plane(photon) false
#define split_label_ahead(world, photon) 0
#define plane_normal(photon) ((float3)(0.0f))
#endif
