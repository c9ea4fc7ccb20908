// A point whose polar angle is even from 0 to pi.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    ray->direction = tilt_by_half_turns(ray->direction, draw_uniform(random), random);
}
