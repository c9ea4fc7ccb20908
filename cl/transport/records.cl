// Detections and trajectory points. A photon's detection row grows in its slot, and is sent if a detector sees it.

#define UNDETECTED 0

INLINE void set_cell(__global Slot* slot, int column, float value) {
    if (column != NO_COLUMN) {
        detection_row(slot)[column] = as_uint(value);
    }
}

INLINE void set_cells(__global Slot* slot, int column, float3 values) {
    if (column != NO_COLUMN) {
        vstore3(as_uint3(values), 0, detection_row(slot) + column);
    }
}

INLINE void add_to_cell(__global Slot* slot, int group, uint label, float amount) {
    if (group != NO_COLUMN) {
        __global Word* cell = detection_row(slot) + group + label - 1;
        *cell = as_uint(as_float(*cell) + amount);
    }
}

INLINE void start_row(const World* world, const Photon* photon, __global Slot* slot) {
    const Columns columns = world->job.columns;
#pragma unroll 1
    for (int column = 0; column < columns.count; ++column) {
        detection_row(slot)[column] = 0;
    }
    if (SHARED_PATTERNS && columns.launch_weight != NO_COLUMN) {
        detection_row(slot)[columns.launch_weight] = PATTERN_CELL(photon);
    } else {
        set_cell(slot, columns.launch_weight, photon->weight * world->job.weight_unit);
    }
}

INLINE void add_leg_to_row(const World* world, const Photon* photon, __global Slot* slot, float travelled) {
    const Columns columns = world->job.columns;
    add_to_cell(slot, columns.partial_paths, photon->label, travelled);
#if COUNT_SCATTERS
    add_to_cell(slot, columns.momentum, photon->label, photon->leg_momentum);
    if (columns.scatter_counts != NO_COLUMN) {
        detection_row(slot)[columns.scatter_counts + photon->label - 1] += photon->leg_scatters;
    }
#endif
}

// The source's number from 1 if sources are drawn at random, else 0.
INLINE uint source_number(const World* world, const Photon* photon) {
    return world->job.emitter_count > 1 ? photon->journey.emitter + 1 : 0;
}

// The number of the first sphere that holds the point.
INLINE int detector_at(const World* world, float3 position) {
#pragma unroll 1
    for (uint index = 0; index < world->job.detector_count; ++index) {
        const float4 sphere = ((__global const float4*)world->detectors)[index];
        const float3 apart = position - sphere.xyz;
        if (fma(apart.x, apart.x, fma(apart.y, apart.y, apart.z * apart.z)) < sphere.w * sphere.w) {
            return sphere.w > 0.0f ? index + 1 : UNDETECTED;
        }
    }
    return UNDETECTED;
}

// Whether an escaping photon is detected; if so, its row is complete.
INLINE bool detect(const World* world, const Photon* photon, __global Slot* slot, bool face_detects) {
    const Columns columns = world->job.columns;
    if (columns.count == 0) {
        return false;
    }
    const float3 position = grid_position(world, photon);
    const int detector = face_detects ? FACE_DETECTOR : detector_at(world, position);
    if (detector == UNDETECTED) {
        return false;
    }
    slot->detector = detector;
    set_cell(slot, columns.detector, detector + 65536 * (int)source_number(world, photon));
    set_cells(slot, columns.exit_position, position);
    const float3 direction = from_triple(photon->direction);
    set_cells(slot, columns.exit_direction, fabs(direction) < 1e10f * NEVER_ZERO ? 0.0f : direction);
    record_stokes(world, photon, slot);
    return true;
}

// Sending returns false if the arena is full.
INLINE bool send_detection(const World* world, Books* books, const Photon* photon, __global Slot* slot) {
    const uint cells = world->job.columns.count;
    __global Detection* record =
        (__global Detection*)new_record(world, books, sizeof(Detection) / sizeof(Word) + cells);
    if (record) {
        const float time = from_clock_units(time_of(&photon->journey));
        const Detection header = {RECORD_DETECTED, photon->journey.number, slot->detector, photon->weight, time};
        *record = header;
        copy_words((__global Word*)(record + 1), detection_row(slot), cells);
    }
    return record != 0;
}

INLINE bool is_traced(const World* world, const Journey* journey) {
    return TRAJECTORIES && journey->number < world->job.traced_photons ONLY(REPLAY, &&!journey->rehearsing);
}

INLINE bool send_point(const World* world, Books* books, const Photon* photon) {
    if (!is_traced(world, &photon->journey)) {
        return true;
    }
    __global TrajectoryPoint* point =
        (__global TrajectoryPoint*)new_record(world, books, sizeof(TrajectoryPoint) / sizeof(Word));
    if (point) {
        const float behind = fmax(-photon->visit_start, 0.0f);
        point->kind = RECORD_POINT;
        point->photon = photon->journey.number;
        point->cells[0] = (uint)(world->job.first_photon + photon->journey.number + 1);
        vstore3(as_uint3(grid_position(world, photon)), 0, point->cells + 1);
        point->cells[4] = as_uint(photon->weight * exp(-photon->mua * behind) * world->job.weight_unit);
        point->cells[5] = as_uint((float)source_number(world, photon));
    }
    return point != 0;
}
