// From the source into the tissue. A photon that starts in label 0 seeks the tissue on the common path, as if through
// a clear medium. One that misses is drawn again, and counts for nothing.

// Longer than any grid's diagonal, and short enough for whole flights to be taken from it exactly.
#define SEEKING_LEG 0x1p23f

// Where a ray meets the grid: after `distance`, through a face along `axis` or NO_AXIS.
typedef struct {
    float distance;
    int axis;
    int hits;
} Approach;

// The distances between which a ray lies within [0, size) along one axis.
INLINE float2 span_within(float position, float direction, float size) {
    if (direction == 0.0f) {
        return position >= 0.0f && position < size ? (float2)(-FAR, FAR) : (float2)(FAR, -FAR);
    }
    const float2 ends = (float2)(-position, size - position) / direction;
    return direction > 0.0f ? ends : ends.yx;
}

INLINE Approach approach_grid(float3 position, float3 direction, float3 size) {
    if (position.x >= 0.0f && position.y >= 0.0f && position.z >= 0.0f && position.x < size.x && position.y < size.y &&
        position.z < size.z) {
        const Approach inside = {0.0f, NO_AXIS, true};
        return inside;
    }
    const float2 x = span_within(position.x, direction.x, size.x);
    const float2 y = span_within(position.y, direction.y, size.y);
    const float2 z = span_within(position.z, direction.z, size.z);
    const float enters = fmax(fmax(x.s0, y.s0), z.s0);
    const float leaves = fmin(fmin(x.s1, y.s1), z.s1);
    const Approach approach = {enters, enters == x.s0 ? 0 : enters == y.s0 ? 1 : 2, enters >= 0.0f && enters < leaves};
    return approach;
}

INLINE void fail_launch(const World* world, Photon* photon) {
    photon->state = UNBORN;
    if (++photon->journey.failed_launches >= LAUNCH_ATTEMPTS) {
        atomic_max(&world->status->fault, (uint)FAULT_SOURCE_MISSES);
        atomic_max(&world->status->dark_emitter, photon->journey.emitter);
        photon->state = IDLE;
    }
}

INLINE void start_seeking(const World* world, Photon* photon, __global Slot* slot, const Ray* ray, Approach approach) {
    const float3 size = convert_float3(grid_size(world));
    const float3 face = ray->direction > 0.0f ? 0.0f : size;
    const float3 reached = fma(ray->direction, approach.distance, ray->position);
    const float3 position = clamp(with_component(reached, approach.axis, component(face, approach.axis)), 0.0f, size);
    const float3 corner = fmin(floor(position), size - 1.0f);
    const Optics clear = {0.0f, 0.0f, 1.0f, world->job.outside_index};
    const int stride = 1 << approach.axis;

    photon->step = approach.axis == NO_AXIS ? 0 : component(ray->direction, approach.axis) < 0.0f ? -stride : stride;
    photon->visit_start = 0.0f;
    photon->flight_end = LONGEST_FLIGHT;
    aim(photon, ray->direction, ray->direction < 0.0f ? position - corner : corner + 1.0f - position);
    photon->weight = ray->weight;
    photon->journey.weight_residue = 0.0f;
    photon->leg_absorbed = 0.0f;
    photon->label = 0;
    set_time(&photon->journey, clock_units(fmin(approach.distance, 0x1p32f)));
    photon->journey.gate = world->job.first_gate;
#if SHARED_PATTERNS
    photon->pattern_cell = ray->pattern_cell;
#endif
    take_optics(photon, clear);
    open_leg(photon, SEEKING_LEG, NOT_TALLIED);
    forget_plane(photon);
    photon->state = ENTERING;
    move_to(world, photon, slot, convert_int3(corner));
}

// Sparse patterns fail most draws, so several are made in a row.
#define DRAWS_IN_A_ROW 16

INLINE void launch(const World* world, Photon* photon, __global Slot* slot) {
    const float3 size = convert_float3(grid_size(world));
#pragma unroll 1
    for (int draw = 0; draw < DRAWS_IN_A_ROW && photon->state == UNBORN; ++draw) {
        const Random before = photon->random;
        const Ray ray = draw_ray(world, photon->journey.emitter, &photon->random);
        if (photon->random.value == before.value && photon->random.carry == before.carry) {
            // Nothing in this source is random, so another draw would fare no better.
            photon->journey.failed_launches = LAUNCH_ATTEMPTS;
        }
        const Approach approach = approach_grid(ray.position, ray.direction, size);
        if (!(ray.weight <= HEAVIEST_WEIGHT && ray.weight >= (SIGNED_WEIGHTS ? -HEAVIEST_WEIGHT : 0.0f))) {
            atomic_max(&world->status->fault, (uint)FAULT_SOURCE_WEIGHT);
            photon->state = IDLE;
        } else if (approach.hits && fabs(ray.weight) > world->job.roulette_weight) {
            start_seeking(world, photon, slot, &ray, approach);
        } else {
            fail_launch(world, photon);
        }
    }
}

// Across chunks a failed draw is far too slow to repeat LAUNCH_ATTEMPTS times for each photon. The host therefore
// counts the failures of the emitters that have lit no tissue yet.
INLINE void report_search(const World* world, const Photon* photon, bool found) {
    const uint bit = 1U << photon->journey.emitter % 32;
    if ((world->job.lit_emitters & bit) != 0) {
        return;
    }
    if (found) {
        atomic_or(&world->status->lit_emitters, bit);
    } else {
        atomic_inc(&world->status->dark_draws);
        atomic_max(&world->status->dark_emitter, photon->journey.emitter);
    }
}

INLINE void enter_tissue(const World* world, Books* books, Photon* photon, __global Slot* slot, uint label,
                         Optics optics) {
    const Sum delay = time_of(&photon->journey) + clock_units(leg_travelled(photon));
    set_time(&photon->journey, world->job.time_before_entry ? delay : 0);
    photon->journey.gate = gate_at(world, time_of(&photon->journey));
    start_row(world, photon, slot);
    if (!begin_replay(world, photon, slot)) {
        photon->state = EMPTY;
        return;
    }
    books->ledger.launched += ledger_units(photon->weight);
    if (DETECTOR_EMITTERS) {
        add_energy(world, world->job.medium_count + photon->journey.emitter, ledger_units(photon->weight));
    }
    polarize(world, photon);
#if TALLY_LENGTH
    photon->entry_weight = photon->weight;
#endif
#if SIMILARITY
    photon->scatters_until_isotropic = world->job.isotropic_after;
#endif
    enter_medium(photon, label, optics);
    photon->state = BORN;
    end_if_timed_out(world, books, photon);
}

// For a photon that is ENTERING.
INLINE void seek_tissue(const World* world, Books* books, Photon* photon, __global Slot* slot) {
    const uint label = label_ahead(world, photon);
    if (label == 0) {
        photon->state = MOVING;
        return;
    }
    report_search(world, photon, label != BORDER_LABEL);
    if (label == BORDER_LABEL) {
        fail_launch(world, photon);
        return;
    }
    const Optics optics = optics_at(world, label, photon->voxel);
    if (world->job.specular && (photon->step != 0 || is_on_plane(photon)) && optics.n != photon->n) {
        const Interface interface = interface_ahead(world, photon, optics.n);
        photon->weight *= 1.0f - interface.reflectance;
        redirect(photon, interface.refracted);
    }
    if (fabs(photon->weight) > world->job.roulette_weight) {
        enter_tissue(world, books, photon, slot, label, optics);
    } else {
        fail_launch(world, photon);
    }
}
