// The photon loop.

// The common path. How often each half runs changes only the speed: a photon waits until its own half comes.
// It goes on until the waiting of the photons that have left it has cost as much as attending to them will.
INLINE Packet fly(const World* world, Packet packet, uint* passes) {
    const Job* job = &world->job;
    Moves next = next_moves(&packet);
    int patience = job->patience;
#pragma unroll 1
    do {
#pragma unroll 1
        for (uint turns = job->scatters_per_pass; turns != 0 && any_lane(next.scatters); --turns) {
            scatter(world, &packet, not_empty(next.scatters));
            next = next_moves(&packet);
        }
        make_room(&world->tally, world->queue, job->crossings_per_pass * world->tally.cell_values);
#pragma unroll 1
        for (uint turns = job->crossings_per_pass; turns != 0 && any_lane(next.crosses); --turns) {
            cross_face(world, &packet, not_empty(next.crosses));
            next = next_moves(&packet);
        }
        patience -= 1 + count_in_step(!(next.scatters | next.crosses));
        ++*passes;
    } while (patience > 0);
    absorb_overdue(world, &packet, !(next.scatters | next.crosses));
    return packet;
}

// A round attends to the rare events of the photons that wait for one, and then lets all fly.
INLINE void run_rounds(const World* world, Desk* desk, Packet* packet, Journey* journeys, __global Word* slots) {
#pragma unroll 1
    for (uint round = 0, passes = 0; !launch_is_over(world, desk, round, passes); ++round, passes += PASSES_PER_ROUND) {
        FOR_EACH_LANE (lane, packet->state != MOVING && packet->state != IDLE) {
            Photon photon = take_lane(packet, journeys, lane);
            attend(world, desk, &photon, slot_of(world, slots, lane));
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
