// A single ray.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    focus_about(ray, ray->position);
}
