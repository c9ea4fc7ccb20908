// A planar source weighted by an image of param1.w by param2.w cells.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    const float2 u = spread_over(ray, emitter->param1.xyz, emitter->param2.xyz, random);
    use_pattern_cell(ray, part_of(u.x, emitter->param1.w) + (uint)emitter->param1.w * part_of(u.y, emitter->param2.w));
}
