// A product of two sine waves across the beam. param2 holds the periods along each side, then the phases in turns.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    const float2 u = spread_over_beam_section(ray, emitter, random);
    const float4 wave = emitter->param2;
    ray->weight *= 0.5f * (1.0f + sinpi(2.0f * (wave.x * u.x + wave.z)) * sinpi(2.0f * (wave.y * u.y + wave.w)));
}
