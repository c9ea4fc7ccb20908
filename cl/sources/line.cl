// A line along param1.xyz that shines normal to itself: all around or, if param2.x > 0, within that angle of the beam.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    const float3 side = emitter->param1.xyz;
    const float3 axis = normalize(side);
    focus_about(ray, ray->position + 0.5f * side);
    ray->position += draw_uniform(random) * side;
    const float u = draw_uniform(random);
    if (emitter->param2.x > 0.0f) {
        const float3 ahead = normalize(emitter->direction - dot(emitter->direction, axis) * axis);
        const float half_turns = emitter->param2.x * M_1_PI_F * (2.0f * u - 1.0f);
        ray->direction = cospi(half_turns) * ahead + sinpi(half_turns) * cross(axis, ahead);
    } else {
        ray->direction = across(axis, u);
    }
}
