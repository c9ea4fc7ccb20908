// A point that shines evenly in all directions.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    ray->direction = tilt_within_cap(ray->direction, 2.0f, random);
}
