// A Gaussian beam made of straight skew rays: waist param1.x, at the distance param1.y, with Rayleigh range param1.z.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    const float range = emitter->param1.z;
    const float radius = emitter->param1.x * draw_beam_radius(random);
    const float turns = draw_uniform(random);
    const float3 outward = across(emitter->direction, turns);
    const float3 around = across(emitter->direction, turns + 0.25f);
    ray->position += radius * (outward - emitter->param1.y / range * around);
    ray->direction = normalize(radius * around + range * emitter->direction);
}
