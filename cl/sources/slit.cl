// A line along param1.xyz that shines along the beam, with a normal spread of param2.x across it and param2.y along it.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    const float3 side = emitter->param1.xyz;
    focus_about(ray, ray->position + 0.5f * side);
    ray->position += draw_uniform(random) * side;
    if (emitter->param2.x > 0.0f || emitter->param2.y > 0.0f) {
        // Two normal variates, by the method of Box and Muller.
        const float radius = sqrt(2.0f * draw_exponential(random));
        const float half_turns = 2.0f * draw_uniform(random);
        const float3 sideways = emitter->param2.x * cospi(half_turns) * normalize(cross(side, emitter->direction));
        const float3 lengthwise = emitter->param2.y * sinpi(half_turns) * normalize(side);
        ray->direction = normalize(emitter->direction + radius * (sideways + lengthwise));
    }
}
