// The photon loop. Work-items are persistent: each takes photons from a counter until its rounds are used up, and
// leaves those in flight in their slots for the next launch.

INLINE __global Slot* slot_of(const World* world, __global Word* slots, int lane) {
    return (__global Slot*)(slots + (get_global_id(0) * LANES + lane) * slot_words(world));
}

// The common path. How often each half runs changes only the speed: a photon waits until its own half comes.
INLINE Packet fly(const World* world, Packet packet) {
#pragma unroll 1
    for (uint pass = 0; pass < world->job.passes; ++pass) {
#pragma unroll 1
        for (uint count = 0; count < world->job.scatters_per_pass; ++count) {
            scatter(world, &packet);
        }
#pragma unroll 1
        for (uint count = 0; count < world->job.crossings_per_pass; ++count) {
            cross_face(world, &packet);
        }
    }
    absorb_overdue(world, &packet);
    return packet;
}

// A device does not share out its time evenly, so the first work-item to stop ends the launch for all: the rest would
// otherwise run on with the device half empty.
#define ROUNDS_BETWEEN_LOOKS 32

INLINE bool launch_is_over(const World* world, const Desk* desk, uint round) {
    if (any_in_step(desk->blocked) || round == world->job.rounds) {
        atomic_or(&world->status->stop, 1);
        return true;
    }
    return round % ROUNDS_BETWEEN_LOOKS == 0 && any_in_step(atomic_or(&world->status->stop, 0) != 0);
}

INLINE void run_rounds(const World* world, Desk* desk, Packet* packet, Journey* journeys, __global Word* slots) {
#pragma unroll 1
    for (uint round = 0; !launch_is_over(world, desk, round); ++round) {
        FOR_EACH_LANE (lane, packet->state != MOVING && packet->state != IDLE) {
            Photon photon = take_lane(packet, journeys, lane);
            attend(world, desk, &photon, slot_of(world, slots, lane));
            put_lane(packet, journeys, lane, &photon);
        }
        if (world->job.chunked) {
            // Photons that were parked at the edge of another window finish their crossing.
            look_into_voxel(world, packet, gather_label(world->labels, packet->voxel), packet->state == CROSSED);
        }
        find_planes(world, packet);
        if (!any_in_step(any_lane(packet->state != IDLE))) {
            break;
        }
        *packet = fly(world, *packet);
    }
}

INLINE void close_desk(const World* world, const Desk* desk, __global Worker* worker, bool has_photons) {
    worker->ledger.launched += desk->ledger.launched;
    worker->ledger.roulette_gains += desk->ledger.roulette_gains;
    worker->ledger.absorbed += desk->ledger.absorbed;
    worker->ledger.escaped += desk->ledger.escaped;
    worker->ledger.timed_out += desk->ledger.timed_out;
    worker->ledger.roulette_losses += desk->ledger.roulette_losses;
    worker->next_photon = desk->next_photon;
    worker->end_photon = desk->end_photon;
    if (has_photons || desk->next_photon != desk->end_photon) {
        atomic_inc(&world->status->busy_workers);
    }
    if (desk->deposited > 0.0f) {
        atomic_add(&world->status->deposited, (uint)(desk->deposited * POWER_OF_TWO(-DEPOSITED_EXPONENT)) + 1);
    }
    if (desk->blocked) {
        atomic_inc(&world->status->blocked_workers);
    }
}

__kernel void transport(Job job, __global const Label* restrict labels, __global const float* restrict mua,
                        __global const float* restrict mus, __global const float* restrict g,
                        __global const float* restrict n, __global const MixedVoxel* restrict mixtures,
                        __global const SplitVoxel* restrict splits, __global const Optics* restrict media,
                        __global const float* restrict phase_table, __global const MieBin* restrict mie_bins,
                        __global const EmitterData* restrict emitters, __global const float* restrict patterns,
                        __global const float* restrict launch_angles, __global const Sphere* restrict detectors,
                        __global const StoredPhoton* restrict stored_photons, __global uint* tally,
                        __global uchar* marks, __global ulong* hot_sums, __global const Word* restrict inbox,
                        __global Arena* arena, __global Status* status, __global Word* slots, __global Worker* workers,
                        __global ulong* energy_sums) {
    const size_t id = get_global_id(0);
    if (id >= job.workers) {
        return;
    }
    // clang-format off
    const World world = {job, labels, mua, mus, g, n, mixtures, splits,
                         media, phase_table, mie_bins, emitters, patterns, launch_angles, detectors, stored_photons,
                         open_tally(tally, marks, hot_sums, job.tally), energy_sums, inbox, arena, status};
    // clang-format on
    Desk desk = {{0}, workers[id].next_photon, workers[id].end_photon, false, 0.0f};
    Packet packet;
    Journey journeys[LANES];
    for (int lane = 0; lane < LANES; ++lane) {
        Photon photon = *stored_photon(slot_of(&world, slots, lane));
        photon.state = photon.state == IDLE ? EMPTY : photon.state;
        put_lane(&packet, journeys, lane, &photon);
    }

    run_rounds(&world, &desk, &packet, journeys, slots);

    for (int lane = 0; lane < LANES; ++lane) {
        *stored_photon(slot_of(&world, slots, lane)) = take_lane(&packet, journeys, lane);
    }
    close_desk(&world, &desk, workers + id, any_lane(packet.state != IDLE && packet.state != EMPTY));
}
