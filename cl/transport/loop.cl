// The photon loop. A photon flies until its free path runs out, and then scatters; or until it reaches a face of its
// voxel, and then leaves its deposit there and crosses into the next. That is the common path, which all photons take
// in step. For any other event (a launch, a new medium, the edge of a gate, an exit) a photon waits to be attended to.
//
// A pass runs each half of the common path a few times. A round attends to the photons that wait, and then makes
// passes. How often each of these happens changes only the speed.

INLINE void scatter_some(const World* world, Packet* packet, Moves* next) {
#pragma unroll 1
    for (uint turns = world->job.scatters_per_pass; turns != 0 && any_lane(next->scatters); --turns) {
        scatter(world, packet, not_empty(next->scatters));
        *next = next_moves(packet);
    }
}

INLINE void cross_some(const World* world, Packet* packet, Moves* next) {
    make_room(&world->tally, world->queue, world->job.crossings_per_pass * world->tally.cell_values);
#pragma unroll 1
    for (uint turns = world->job.crossings_per_pass; turns != 0 && any_lane(next->crosses); --turns) {
        cross_face(world, packet, not_empty(next->crosses));
        *next = next_moves(packet);
    }
}

// Patience runs out when the photons' waiting has cost as much as attending to them will.
INLINE Packet fly(const World* world, Packet packet, uint* passes) {
    Moves next = next_moves(&packet);
    int patience = world->job.patience;
#pragma unroll 1
    do {
        scatter_some(world, &packet, &next);
        cross_some(world, &packet, &next);
        patience -= 1 + count_in_step(waiting(next));
        ++*passes;
    } while (patience > 0);
    absorb_overdue(world, &packet, waiting(next));
    return packet;
}

INLINE void run_rounds(const World* world, Books* books, Packet* packet, Journey* journeys, __global Word* slots) {
#pragma unroll 1
    for (uint round = 0, passes = 0; !launch_is_over(world, books, round, passes);
         ++round, passes += PASSES_PER_ROUND) {
        FOR_EACH_LANE (lane, packet->state != MOVING && packet->state != IDLE) {
            Photon photon = take_lane(packet, journeys, lane);
            attend(world, books, &photon, slot_of(world, slots, lane));
            put_lane(packet, journeys, lane, &photon);
        }
        finish_parked_crossings(world, packet);
        find_planes(world, packet);
        if (!any_in_step(any_lane(packet->state != IDLE))) {
            break;
        }
        *packet = fly(world, *packet, &passes);
    }
    empty_queue(&world->tally, world->queue);
}
