// The rare events of one photon, in plain scalar code. They are taken in the order of a photon's life, so that one
// pass usually ends a photon and starts the next, and so that a GPU's lanes meet again after each step.

INLINE bool at_window_edge(const World* world, const Photon* photon) {
    return world->job.chunked && stored_label(world, photon) == BORDER_LABEL &&
           !window_reaches_face(world, crossed_face(photon));
}

INLINE void leave_common_path(const World* world, Books* books, Photon* photon, __global Slot* slot) {
    notice_plane(photon);
    const bool crossed = photon->state == CROSSED;
    if (crossed && at_window_edge(world, photon)) {
        send_away(photon, slot, voxel_coordinates(world, photon->voxel));
    } else if (crossed && photon->label == 0) {
        photon->state = ENTERING;
    } else if (crossed || photon->state == OVERDUE || photon->state == WRAPPED) {
        const bool gate_ends = photon->state == OVERDUE && reached_gate_end(world, photon);
        if (photon->state != WRAPPED) {
            end_leg(world, books, photon, slot);
        }
        if (photon->state == OVERDUE) {
            go_past_leg(world, books, photon, gate_ends);
        } else {
            meet_surface(world, books, photon, slot);
        }
    }
}

INLINE void send_records(const World* world, Books* books, Photon* photon, __global Slot* slot) {
    if (TRAJECTORIES && photon->state == SCATTERED && send_point(world, books, photon)) {
        photon->state = MOVING;
    }
    if (photon->state == DETECTED && send_detection(world, books, photon, slot)) {
        photon->state = ENDED;
    }
    if (photon->state == ENDED && send_point(world, books, photon)) {
        photon->state = EMPTY;
    }
}

INLINE void take_next_photon(const World* world, Books* books, Photon* photon, __global Slot* slot) {
    const Job* job = &world->job;
    if (books->next_photon == books->end_photon) {
        const uint ticket = job->first_ticket + atomic_add(&world->status->tickets_taken, job->tickets_per_claim);
        if (ticket >= job->tickets) {
            photon->state = IDLE;
            return;
        }
        if (job->resuming) {
            resume(world, photon, slot, ticket);
            return;
        }
        books->next_photon = ticket;
        books->end_photon = min(ticket + job->tickets_per_claim, job->tickets);
    }
    photon->journey.number = books->next_photon++;
    start_photon(world, photon, replay_random(world, photon));
}

INLINE void attend(const World* world, Books* books, Photon* photon, __global Slot* slot) {
    if (!photon->journey.away) {
        leave_common_path(world, books, photon, slot);
    }
    if (photon->journey.away) {
        park(world, books, photon, slot);
    }
    end_replay(world, photon, slot);
    send_records(world, books, photon, slot);
    if (photon->state == EMPTY) {
        take_next_photon(world, books, photon, slot);
    }
    if (photon->state == UNBORN) {
        launch(world, photon, slot);
    }
    if (photon->state == ENTERING && !photon->journey.away) {
        seek_tissue(world, books, photon, slot);
    }
    if (photon->state == BORN && send_point(world, books, photon)) {
        photon->state = SETTLED;
    }
    if (photon->state == SETTLED && !photon->journey.away) {
        begin_leg(world, books, photon, slot);
    }
}
