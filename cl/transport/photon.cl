// The photon record. It is a photon's whole state, so a photon can pause, or wait for another chunk, at any point.
//
// A photon's life is cut into legs. Within a leg the label, the refractive index and the gate stay the same, and only
// the common path runs; anything else ends the leg. A visit is the part of a leg spent in one voxel.
//
// Points on the present flight are distances from the flight's start. The position within the voxel is not stored:
// it follows from where the flight will meet the voxel's faces (Amanatides and Woo, 1987).

enum {
    EMPTY,      // the lane has no photon
    MOVING,     // on the common path
    IDLE,       // empty, with no photon left to take in this launch
    OVERDUE,    // at the end of its leg
    CROSSED,    // at a face of its new voxel, which differs from the old one
    WRAPPED,    // moved to the opposite side by a cyclic face
    UNBORN,     // has its number and needs a draw from the source
    ENTERING,   // on its way in from outside, in a voxel whose label it has not seen
    BORN,       // has entered the tissue
    SETTLED,    // ready for a new leg
    SCATTERED,  // owes a trajectory point
    DETECTED,   // owes its detection row
    ENDED,      // owes its last trajectory point
};

#define NOT_TALLIED 0xffffffffU

// ONLY(SWITCH, text) is the text if the switch is 1, and nothing if it is 0.
#define ONLY(condition, text) JOIN(ONLY_IF_, condition)(text)
#define ONLY_IF_0(text)
#define ONLY_IF_1(text) text

// What the common path works on, besides the vectors and the generator.
// clang-format off
#define MOTION_FIELDS(FIELD)                                                                       \
    FIELD(int, state)                                                                              \
    FIELD(uint, voxel)        /* index into the window's arrays */                                 \
    FIELD(int, step)          /* from the previous voxel to this one */                            \
    FIELD(uint, label)                                                                             \
    FIELD(uint, first_cell)   /* tally cell of voxel 0 in the photon's gate, or NOT_TALLIED */     \
    FIELD(float, flight_end)                                                                       \
    FIELD(float, visit_start) /* negative if it began on an earlier flight */                      \
    FIELD(float, leg_end)                                                                          \
    FIELD(float, weight)      /* at the start of the visit */                                      \
    FIELD(float, leg_absorbed)                                                                     \
    FIELD(float, mua) FIELD(float, free_path) FIELD(float, g) FIELD(float, n)                      \
    ONLY(CLEARANCES, FIELD(uint, entry))                                                           \
    ONLY(TALLY_LENGTH, FIELD(float, entry_weight))                                                 \
    ONLY(COUNT_SCATTERS, FIELD(uint, leg_scatters) FIELD(float, leg_momentum))                     \
    ONLY(SIMILARITY, FIELD(uint, scatters_until_isotropic) FIELD(float, mus))                      \
    ONLY(VARYING_MUA, FIELD(float, leg_depth))                                                     \
    ONLY(SHARED_PATTERNS, FIELD(uint, pattern_cell))                                               \
    ONLY(TRAJECTORIES, FIELD(int, traced))                                                         \
    ONLY(MODULATED, FIELD(float, phasor_real) FIELD(float, phasor_imaginary))                      \
    ONLY(REPLAY_SUM, FIELD(float, credit_real) FIELD(float, credit_imaginary))                     \
    ONLY(REPLAY_EVENTS, FIELD(float, visit_events))                                                \
    ONLY(POLARIZED, FIELD(float, stokes_q) FIELD(float, stokes_u) FIELD(float, stokes_v))          \
    ONLY(SPLIT_VOXELS, FIELD(float, plane_x) FIELD(float, plane_y) FIELD(float, plane_z))          \
    ONLY(SPLIT_VOXELS, FIELD(float, plane_gap) FIELD(float, to_plane))
// clang-format on

#define WIDE_FIELD(type, name) WIDE(type) name;
#define SCALAR_FIELD(type, name) type name;

// The photons of one work-item.
typedef struct {
    Vector direction;
    Vector to_face;     // where the flight meets the next face along each axis
    Vector face_apart;  // 1 / |direction|
    Generator generator;
    MOTION_FIELDS(WIDE_FIELD)
} Packet;

// What only rare events need.
typedef struct {
    uint number;  // counted from Job.first_photon
    uint emitter;
    uint failed_launches;
    int gate;
    uint time_low, time_high;  // at the start of the leg; in halves, because a slot is aligned to words only
    float leg_length;          // that the leg may reach
    float leg_weight;          // at the start of the leg
    float weight_residue;
    uint away;  // waits to be parked, at the place that its slot holds
#if REPLAY
    Arrival arrival;
    int arrival_gate;  // -1 until it is known
    uint rehearsing;
#endif
} Journey;

typedef struct {
    float x, y, z;
} Triple;

// One photon, as rare events see it and as it is stored.
typedef struct {
    Triple direction, to_face, face_apart;
    Random random;
    MOTION_FIELDS(SCALAR_FIELD)
    Journey journey;
} Photon;

// These fail to compile if a photon outgrows its slot, or if shared.h was changed without a C++ build.
typedef char PhotonFitsItsSlot[sizeof(Photon) <= PHOTON_WORDS * sizeof(Word) ? 1 : -1];
typedef char HostHasTheSameJob[sizeof(Job) == HOST_JOB_BYTES ? 1 : -1];
typedef char HostHasTheSameSlot[sizeof(Slot) == HOST_SLOT_BYTES ? 1 : -1];

INLINE float3 from_triple(Triple triple) {
    return (float3)(triple.x, triple.y, triple.z);
}

INLINE Triple to_triple(float3 vector) {
    const Triple triple = {vector.x, vector.y, vector.z};
    return triple;
}

#define VECTOR_FIELD(FIELD, name) FIELD(float, name.x) FIELD(float, name.y) FIELD(float, name.z)
#define ALL_LANE_FIELDS(FIELD) \
    VECTOR_FIELD(FIELD, direction) VECTOR_FIELD(FIELD, to_face) VECTOR_FIELD(FIELD, face_apart) MOTION_FIELDS(FIELD)

INLINE Photon take_lane(Packet* packet, const Journey* journeys, int lane) {
    Photon photon;
#define TAKE(type, name) photon.name = LANE(type, packet->name, lane);
    ALL_LANE_FIELDS(TAKE)
    photon.random.value = LANE(uint, packet->generator.value, lane);
    photon.random.carry = LANE(uint, packet->generator.carry, lane);
    photon.journey = journeys[lane];
    return photon;
}

INLINE void put_lane(Packet* packet, Journey* journeys, int lane, const Photon* photon) {
#define PUT(type, name) LANE(type, packet->name, lane) = photon->name;
    ALL_LANE_FIELDS(PUT)
    LANE(uint, packet->generator.value, lane) = photon->random.value;
    LANE(uint, packet->generator.carry, lane) = photon->random.carry;
    journeys[lane] = photon->journey;
}

// Advances the generators of the mask's lanes only.
INLINE Uint draw_bits_in(Packet* packet, Mask mask) {
    Generator generator = packet->generator;
    const Uint bits = next_bits(&generator);
    packet->generator.value = mask ? generator.value : packet->generator.value;
    packet->generator.carry = mask ? generator.carry : packet->generator.carry;
    return bits;
}
