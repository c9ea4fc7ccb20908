// An even ring between the radii param1.y and param1.x, or its sector between the angles param1.z and param1.w.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    spread_over_ring(ray, emitter, random);
}
