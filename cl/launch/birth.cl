// A new photon, before its source has drawn anything.

INLINE Random own_random(const World* world, Photon* photon) {
    return photon_random(world->job.seed, world->job.first_photon + photon->journey.number);
}

INLINE void start_photon(const World* world, Photon* photon, Random random) {
    photon->random = random;
    photon->journey.failed_launches = 0;
    // Drawn once, so that a source which often misses does not hand its photons to the others.
    photon->journey.emitter = draw_index(&photon->random, world->job.emitter_count);
    photon->state = UNBORN;
}
