// A lattice of param1.w by param2.w pencil beams that spans the sides param1.xyz and param2.xyz.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    const float3 a = emitter->param1.xyz;
    const float3 b = emitter->param2.xyz;
    const uint2 counts = convert_uint2((float2)(emitter->param1.w, emitter->param2.w));
    const float column = draw_index(random, counts.x);
    const float row = draw_index(random, counts.y);
    const float2 gaps = convert_float2(max(counts, 2U) - 1);
    focus_about(ray, ray->position + 0.5f * (a + b));
    ray->position += a * column / gaps.x + b * row / gaps.y;
}
