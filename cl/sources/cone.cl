// A cone of half-angle param1.x: even in solid angle or, if param1.y > 0, in the polar angle.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    const float half_turns = emitter->param1.x * M_1_PI_F;
    if (emitter->param1.y > 0.0f) {
        ray->direction = tilt_by_half_turns(ray->direction, half_turns * draw_uniform(random), random);
    } else {
        const float half_chord = sinpi(0.5f * fmin(half_turns, 1.0f));
        ray->direction = tilt_within_cap(ray->direction, 2.0f * half_chord * half_chord, random);
    }
}
