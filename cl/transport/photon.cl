// The photon record. It is a photon's whole state, so a photon can pause, or wait for another chunk, at any point.
//
// A photon's life is cut into legs. Within a leg the label, the refractive index and the gate stay the same, and only
// the common path runs; anything else ends the leg. A visit is the part of a leg spent in one voxel.

// The states. Three values follow each state that has an axis; NO_AXIS stands for a start within the grid.
enum {
    EMPTY,                   // the lane has no photon
    MOVING,                  // on the common path
    IDLE,                    // empty, with no photon left to take in this launch
    OVERDUE,                 // the next piece would pass the end of the leg
    CROSSED,                 // at a face of its new voxel, which differs from the old one
    ENTERING = CROSSED + 4,  // on its way in from outside, in a voxel whose label it has not seen
    WRAPPED = ENTERING + 4,  // moved to the opposite side by a cyclic face
    UNBORN,                  // has its number and needs a draw from the source
    BORN,                    // has entered the tissue
    SETTLED,                 // ready for a new leg
    SCATTERED,               // owes a trajectory point
    DETECTED,                // owes its detection row
    ENDED,                   // owes its last trajectory point
};
#define NO_AXIS 3

#define NOT_TALLIED 0xffffffffU

#if TALLY_LENGTH
#define LENGTH_FIELDS(FIELD) FIELD(float, entry_weight)
#else
#define LENGTH_FIELDS(FIELD)
#endif

#if COUNT_SCATTERS
#define COUNT_FIELDS(FIELD) FIELD(uint, leg_scatters) FIELD(float, leg_momentum)
#else
#define COUNT_FIELDS(FIELD)
#endif

#if SIMILARITY
#define SIMILARITY_FIELDS(FIELD) FIELD(uint, scatters_until_isotropic)
#else
#define SIMILARITY_FIELDS(FIELD)
#endif

#if SHARED_PATTERNS
#define PATTERN_FIELDS(FIELD) FIELD(uint, pattern_cell)
#else
#define PATTERN_FIELDS(FIELD)
#endif

// What the common path works on, besides the offset, the direction and the generator.
// clang-format off
#define MOTION_FIELDS(FIELD)                                                                         \
    FIELD(int, state)                                                                                \
    FIELD(uint, voxel)          /* index into the window's arrays */                                 \
    FIELD(uint, label)                                                                               \
    FIELD(uint, first_cell)     /* tally cell of voxel 0 in the photon's gate, or NOT_TALLIED */     \
    FIELD(float, depth)         /* scattering depth left until the next event */                     \
    FIELD(float, weight)        /* at the start of the visit */                                      \
    FIELD(float, visit)         /* its length so far; negative if the next piece is partly paid */   \
    FIELD(float, room)          /* the length that the visit may reach */                            \
    FIELD(float, leg_length)    /* the length that the leg may reach */                              \
    FIELD(float, leg_travelled)                                                                      \
    FIELD(float, leg_depth)     /* absorption depth */                                               \
    FIELD(float, leg_absorbed)                                                                       \
    FIELD(float, mua) FIELD(float, mus) FIELD(float, free_path) FIELD(float, g) FIELD(float, n)      \
    LENGTH_FIELDS(FIELD) COUNT_FIELDS(FIELD) SIMILARITY_FIELDS(FIELD) PATTERN_FIELDS(FIELD)
// clang-format on

#define WIDE_FIELD(type, name) WIDE(type) name;
#define SCALAR_FIELD(type, name) type name;

// The photons of one work-item.
typedef struct {
    Vector offset;  // from the voxel's centre, within +-1/2
    Vector direction;
    Generator generator;
    MOTION_FIELDS(WIDE_FIELD)
} Packet;

// What only rare events need.
typedef struct {
    uint number;  // counted from Job.first_photon
    uint emitter;
    uint failed_launches;
    int gate;
    float gate_left;   // time from the start of the leg to the end of the gate
    float leg_weight;  // at the start of the leg
    uint away;         // waits to be parked, at the place that its slot holds
} Journey;

typedef struct {
    float x, y, z;
} Triple;

// One photon, as rare events see it and as it is stored.
typedef struct {
    Triple offset, direction;
    Random random;
    MOTION_FIELDS(SCALAR_FIELD)
    Journey journey;
} Photon;

// These fail to compile if a photon outgrows its slot, or if shared.h was changed without a C++ build.
typedef char PhotonFitsItsSlot[sizeof(Photon) <= PHOTON_WORDS * sizeof(Word) ? 1 : -1];
typedef char
    HostWasBuiltWithThisSharedHeader[sizeof(Job) == HOST_JOB_BYTES && sizeof(Slot) == HOST_SLOT_BYTES ? 1 : -1];

INLINE float3 from_triple(Triple triple) {
    return (float3)(triple.x, triple.y, triple.z);
}

INLINE Triple to_triple(float3 vector) {
    const Triple triple = {vector.x, vector.y, vector.z};
    return triple;
}

// clang-format off
#define ALL_LANE_FIELDS(FIELD)                                                    \
    FIELD(float, offset.x) FIELD(float, offset.y) FIELD(float, offset.z)          \
    FIELD(float, direction.x) FIELD(float, direction.y) FIELD(float, direction.z) \
    MOTION_FIELDS(FIELD)
// clang-format on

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

// Whether the state is `kind` plus an axis.
#define HAS_STATE(state, kind) (((state) & ~3) == (kind))

INLINE int state_axis(const Photon* photon) {
    return photon->state & 3;
}
