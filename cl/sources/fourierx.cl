// Cosine fringes across the beam. param2 holds the periods along each side, the phase in turns, and 1 less the depth
// of modulation.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    const float2 u = spread_over_beam_section(ray, emitter, random);
    const float4 wave = emitter->param2;
    ray->weight *= 0.5f * (1.0f + (1.0f - wave.w) * cospi(2.0f * (wave.x * u.x + wave.y * u.y + wave.z)));
}
