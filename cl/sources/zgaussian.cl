// MCX's angular beam: the polar angle is param1.x times a Rayleigh variate times a uniform one.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    const float rayleigh = sqrt(2.0f * draw_exponential(random));
    const float angle = emitter->param1.x * rayleigh * (1.0f - 2.0f * draw_uniform(random));
    ray->direction = tilt_by_half_turns(ray->direction, angle * M_1_PI_F, random);
}
