// One draw from an emitter: its type's own sampling, then the pattern, and the focus or the table of angles.

INLINE Emitter load_emitter(__global const EmitterData* data) {
    const Emitter emitter = {vload3(0, data->position), vload3(0, data->direction), data->focal_length,
                             vload4(0, data->param1), vload4(0, data->param2)};
    return emitter;
}

INLINE float3 focused_direction(const Ray* ray, const Emitter* emitter, Random* random) {
    const float focal_length = emitter->focal_length;
    if (isnan(focal_length)) {
        return tilt_within_cap(ray->direction, 2.0f, random);
    }
    if (focal_length == -INFINITY) {
        const float u = draw_uniform(random);
        return tilt(ray->direction, sqrt(u), sqrt(1.0f - u), random);
    }
    if (focal_length == 0.0f || focal_length == INFINITY) {
        return ray->direction;
    }
    return normalize(emitter->direction + (ray->centre - ray->position) / focal_length);
}

// With a table, the focal length only selects how it is read and what the angle is measured from.
INLINE float3 tabulated_direction(const Ray* ray, const Emitter* emitter, __global const float* angles, uint count,
                                  Random* random) {
    const float mode = emitter->focal_length;
    const float u = draw_uniform(random);
    const float half_turns = mode > 0.0f
                                 ? angles[part_of(u, count)]
                                 : FIRST(interpolate(angles, count - 1, (Real)(u * (count - 1)), first_lane_only()));
    return tilt_by_half_turns(mode >= 0.0f && mode < 1.5f ? emitter->direction : ray->direction, half_turns, random);
}

INLINE Ray draw_ray(const World* world, uint emitter_index, Random* random) {
    __global const EmitterData* data = world->emitters + emitter_index;
    const Emitter emitter = load_emitter(data);
    Ray ray = {emitter.position, emitter.direction, data->weight, false, emitter.position, false, 0};
    const bool is_detector = DETECTOR_EMITTERS ? emitter_index >= world->job.first_detector_emitter : false;
    if (is_detector) {
        spread_over_ring(&ray, &emitter, random);
    } else {
        emit(&ray, &emitter, random);
    }
    if (!SHARED_PATTERNS && ray.patterned) {
        ray.weight *= world->patterns[ray.pattern_cell];
    }
    if (is_detector ? false : ANGLE_TABLE) {
        ray.direction =
            tabulated_direction(&ray, &emitter, world->launch_angles, world->job.launch_angle_count, random);
    } else if (ray.focusable) {
        ray.direction = focused_direction(&ray, &emitter, random);
    }
    // Adding zero turns -0 into +0, which would otherwise lead out of a voxel whose low face the ray runs along.
    ray.direction += 0.0f;
    return ray;
}
