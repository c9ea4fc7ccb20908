// An even disk of radius param1.x, with a hole of radius param1.y.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    spread_over_ring(ray, emitter, random);
}
