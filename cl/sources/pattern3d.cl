// A box of param1.xyz voxels, weighted by a pattern with one cell for each.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    const float3 size = floor(emitter->param1.xyz);
    const float x = draw_uniform(random);
    const float y = draw_uniform(random);
    const float z = draw_uniform(random);
    focus_about(ray, ray->position + 0.5f * size);
    ray->position += (float3)(x, y, z) * size;
    use_pattern_cell(ray, part_of(x, size.x) + (uint)size.x * (part_of(y, size.y) + (uint)size.y * part_of(z, size.z)));
}
