// A planar source with cosine fringes. The whole parts of param1.w and param2.w count the periods along each side;
// their fractions are the phase in turns and 1 less the depth of modulation.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    const float2 u = spread_over(ray, emitter->param1.xyz, emitter->param2.xyz, random);
    const float2 periods = floor((float2)(emitter->param1.w, emitter->param2.w));
    const float phase = emitter->param1.w - periods.x;
    const float depth = 1.0f - (emitter->param2.w - periods.y);
    ray->weight *= 0.5f * (1.0f + depth * cospi(2.0f * (periods.x * u.x + periods.y * u.y + phase)));
}
