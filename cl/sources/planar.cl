// An even parallelogram with a corner at the position and the sides param1.xyz and param2.xyz.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    spread_over(ray, emitter->param1.xyz, emitter->param2.xyz, random);
}
