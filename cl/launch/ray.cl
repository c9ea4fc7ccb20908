// What a source type works with. Each file of cl/sources defines
//
//     INLINE void emit(Ray* ray, const Emitter* emitter, Random* random)
//
// The ray arrives as the emitter's own position, direction and weight, and the source changes what it needs to.

typedef struct {
    float3 position;
    float3 direction;  // a unit vector
    float focal_length;
    float4 param1, param2;
} Emitter;

typedef struct {
    float3 position;
    float3 direction;  // a unit vector
    float weight;
    bool focusable;
    float3 centre;
    bool patterned;
    uint pattern_cell;
} Ray;

// Lets the focal length act on the ray. The focus lies on the emitter's direction through `centre`.
INLINE void focus_about(Ray* ray, float3 centre) {
    ray->focusable = true;
    ray->centre = centre;
}

// Weights the ray by one cell of the source's patterns.
INLINE void use_pattern_cell(Ray* ray, uint cell) {
    ray->patterned = true;
    ray->pattern_cell = cell;
}

// Which of `count` equal parts of [0, 1) holds u.
INLINE uint part_of(float u, float count) {
    return min((uint)(u * floor(count)), (uint)count - 1);
}

// The unit vector normal to `axis` at an azimuth given in turns, in the frame that MCX's inputs assume.
INLINE float3 across(float3 axis, float turns) {
    Real sine, cosine;
    unit_circle((Real)(2.0f * (turns - rint(turns))), &sine, &cosine);
    const float spread = sqrt(fma(axis.x, axis.x, axis.y * axis.y));
    if (spread < 1e-10f) {
        return (float3)(FIRST(cosine), FIRST(sine), 0.0f);
    }
    const float2 heading = axis.xy / spread;
    const float3 first = (float3)(heading * axis.z, -spread);
    const float3 second = (float3)(-heading.y, heading.x, 0.0f);
    return FIRST(cosine) * first + FIRST(sine) * second;
}

// `axis` tilted by a polar angle, at a random azimuth.
INLINE float3 tilt(float3 axis, float sine, float cosine, Random* random) {
    return cosine * axis + sine * across(axis, draw_uniform(random));
}

INLINE float3 tilt_by_half_turns(float3 axis, float half_turns, Random* random) {
    return tilt(axis, sinpi(half_turns), cospi(half_turns), random);
}

// Uniform over the directions whose cosine to `axis` is at least 1 - `drop`; a drop of 2 is the whole sphere.
INLINE float3 tilt_within_cap(float3 axis, float drop, Random* random) {
    const float fall = drop * draw_uniform(random);
    return tilt(axis, sqrt(fall * (2.0f - fall)), 1.0f - fall, random);
}

// The radius of a draw from a Gaussian beam whose intensity falls to 1/e^2 at radius 1.
INLINE float draw_beam_radius(Random* random) {
    return sqrt(0.5f * draw_exponential(random));
}

// Spreads the ray evenly over the parallelogram with sides a and b, and returns how far it lies along each.
INLINE float2 spread_over(Ray* ray, float3 a, float3 b, Random* random) {
    const float along_a = draw_uniform(random);
    const float along_b = draw_uniform(random);
    focus_about(ray, ray->position + 0.5f * (a + b));
    ray->position += along_a * a + along_b * b;
    return (float2)(along_a, along_b);
}

// Spreads the ray evenly over the ring with radii param1.x and param1.y, or over its sector from param1.z to param1.w.
INLINE void spread_over_ring(Ray* ray, const Emitter* emitter, Random* random) {
    const float4 ring = emitter->param1;
    const float radius = sqrt(fma(draw_uniform(random), fabs(ring.x * ring.x - ring.y * ring.y), ring.y * ring.y));
    const float u = draw_uniform(random);
    const float turns = ring.z > 0.0f || ring.w > 0.0f ? mix(ring.z, ring.w, u) * (0.5f * M_1_PI_F) : u;
    focus_about(ray, ray->position);
    ray->position += radius * across(emitter->direction, turns);
}

// Spreads the ray over the side param1.xyz and the side normal to it and to the beam, scaled by param1.w.
INLINE float2 spread_over_beam_section(Ray* ray, const Emitter* emitter, Random* random) {
    const float3 a = emitter->param1.xyz;
    return spread_over(ray, a, emitter->param1.w / length(a) * cross(emitter->direction, a), random);
}
