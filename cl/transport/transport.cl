// The kernel. Work-items are persistent: each takes photons from a counter until the launch is over, and leaves those
// in flight in their slots for the next.

INLINE void close_books(const World* world, const Books* books, __global Worker* worker, uint oldest_photon) {
    worker->ledger.launched += books->ledger.launched;
    worker->ledger.roulette_gains += books->ledger.roulette_gains;
    worker->ledger.absorbed += books->ledger.absorbed;
    worker->ledger.escaped += books->ledger.escaped;
    worker->ledger.timed_out += books->ledger.timed_out;
    worker->ledger.roulette_losses += books->ledger.roulette_losses;
    worker->next_photon = books->next_photon;
    worker->end_photon = books->end_photon;
    if (oldest_photon != UINT_MAX) {
        atomic_inc(&world->status->busy_workers);
        atomic_max(&world->status->oldest_photon_inverted, ~oldest_photon);
    }
    if (books->deposited > 0.0f) {
        atomic_add(&world->status->deposited, (uint)(books->deposited * POWER_OF_TWO(-DEPOSITED_EXPONENT)) + 1);
    }
    if (books->blocked) {
        atomic_inc(&world->status->blocked_workers);
    }
}

__kernel void transport(Job job, __global const Label* restrict labels, __global const Label* restrict label_summary,
                        __global const float* restrict mua, __global const float* restrict mus,
                        __global const float* restrict g, __global const float* restrict n,
                        __global const MixedVoxel* restrict mixtures, __global const SplitVoxel* restrict splits,
                        __global const Optics* restrict media, __global const float* restrict phase_table,
                        __global const MieBin* restrict mie_bins, __global const EmitterData* restrict emitters,
                        __global const float* restrict patterns, __global const float* restrict launch_angles,
                        __global const Sphere* restrict detectors, __global const StoredPhoton* restrict stored_photons,
                        __global uint* tally, __global uchar* marks, __global ulong* hot_sums,
                        __global const Word* restrict inbox, __global Arena* arena, __global Status* status,
                        __global Word* slots, __global Worker* workers, __global ulong* energy_sums) {
    const size_t id = get_global_id(0);
    // Work-items without work stay for the votes of those that run in step with them.
    const bool works = id < job.workers;
    if (!any_in_step(works)) {
        return;
    }
    OPEN_QUEUE(queue);
    // clang-format off
    const World world = {job, labels, label_summary, mua, mus, g, n, mixtures, splits,
                         media, phase_table, mie_bins, emitters, patterns, launch_angles, detectors, stored_photons,
                         open_tally(tally, marks, hot_sums, job.tally), &queue, energy_sums, inbox, arena, status};
    // clang-format on
    Books books = {{0}, works ? workers[id].next_photon : 0, works ? workers[id].end_photon : 0, false, 0.0f};
    Packet packet;
    Journey journeys[LANES];
    for (int lane = 0; lane < LANES; ++lane) {
        Photon photon = *stored_photon(works ? slot_of(&world, slots, lane) : (__global Slot*)slots);
        photon.state = !works ? IDLE : photon.state == IDLE ? EMPTY : photon.state;
        put_lane(&packet, journeys, lane, &photon);
    }

    run_rounds(&world, &books, &packet, journeys, slots);

    if (!works) {
        return;
    }
    uint oldest_photon = books.next_photon != books.end_photon ? books.next_photon : UINT_MAX;
    for (int lane = 0; lane < LANES; ++lane) {
        const Photon photon = take_lane(&packet, journeys, lane);
        *stored_photon(slot_of(&world, slots, lane)) = photon;
        if (photon.state != IDLE && photon.state != EMPTY) {
            oldest_photon = min(oldest_photon, photon.journey.number);
        }
    }
    close_books(&world, &books, workers + id, oldest_photon);
}
