// One tiny kernel that calls the production functions. A row of words goes in, and a row comes out.

#define IN(column) as_float(in[column])
#define WIDE_IN(column) ((Real)(IN(column)))
#define OUT(column, value) out[column] = as_uint(value)

INLINE float3 vector_in(__global const uint* in) {
    return (float3)(IN(0), IN(1), IN(2));
}

INLINE void vector_out(__global uint* out, float3 vector) {
    vstore3(as_uint3(vector), 0, out);
}

INLINE void probe_elementary(__global const uint* in, __global uint* out) {
    Real sine, cosine;
    unit_circle(WIDE_IN(2), &sine, &cosine);
    OUT(0, FIRST(negative_logarithm(WIDE_IN(0))));
    OUT(1, FIRST(decay(WIDE_IN(1))));
    OUT(2, FIRST(sine));
    OUT(3, FIRST(cosine));
}

INLINE void probe_random(__global const uint* in, __global uint* out) {
    vstore2(philox((uint2)(in[0], in[1]), in[2]), 0, out);
    Random random = photon_random(in[2], upsample(in[1], in[0]));
    out[2] = random.value;
    out[3] = random.carry;
    out[4] = draw_bits(&random);
    out[5] = draw_bits(&random);
    OUT(6, draw_uniform(&random));
    OUT(7, draw_exponential(&random));
}

INLINE void probe_variates(__global const uint* in, __global uint* out) {
    OUT(0, FIRST(unit_uniform((Uint)(in[0]))));
    OUT(1, FIRST(signed_uniform((Uint)(in[0]))));
    OUT(2, FIRST(exponential((Uint)(in[0]), WIDE_IN(1))));
}

INLINE void probe_absorption(__global const uint* in, __global uint* out) {
    const Attenuation attenuation = attenuate(WIDE_IN(0), first_lane_only());
    OUT(0, FIRST(attenuation.mean));
    OUT(1, FIRST(attenuation.left));
    float residue = 0.0f;
    OUT(2, weight_after(1.0f, &residue, IN(0)));
}

INLINE void probe_turning(__global const uint* in, __global uint* out) {
    vector_out(out, first_vector(turn(spread(vector_in(in)), WIDE_IN(3), WIDE_IN(4))));
    vector_out(out + 3, first_vector(turn_in_plane(spread(vector_in(in)), WIDE_IN(3), WIDE_IN(4), in[5])));
}

INLINE void probe_fresnel(__global const uint* in, __global uint* out) {
    const Interface interface = fresnel(vector_in(in), in[3], IN(4), IN(5));
    vector_out(out, interface.refracted);
    OUT(3, interface.reflectance);
}

INLINE void probe_approach(__global const uint* in, __global uint* out) {
    const Approach approach = approach_grid(vector_in(in), vector_in(in + 3), (float3)(4.0f, 5.0f, 6.0f));
    out[0] = approach.hits != 0;
    OUT(1, approach.distance);
    out[2] = approach.axis;
}

__kernel void probe(uint function, __global const uint* inputs, __global uint* outputs) {
    __global const uint* in = inputs + 8 * get_global_id(0);
    __global uint* out = outputs + 8 * get_global_id(0);
    switch (function) {
        case 0:
            probe_elementary(in, out);
            break;
        case 1:
            probe_random(in, out);
            break;
        case 2:
            probe_variates(in, out);
            break;
        case 3:
            probe_absorption(in, out);
            break;
        case 4:
            OUT(0, FIRST(henyey_greenstein(WIDE_IN(0), WIDE_IN(1))));
            break;
        case 5:
            probe_turning(in, out);
            break;
        case 6:
            probe_fresnel(in, out);
            break;
        case 7:
            probe_approach(in, out);
            break;
        case 8:
            vector_out(out, across(vector_in(in), IN(3)));
            break;
        default:
            OUT(0, FIRST(interpolate((__global const float*)in + 1, 2, WIDE_IN(0), first_lane_only())));
    }
}

// A row is a cell, an amount and a dither.
__kernel void probe_tally(__global uint* words, __global uchar* marks, __global ulong* hot_sums, TallyLayout layout,
                          __global const uint* rows) {
    __global const uint* in = rows + 8 * get_global_id(0);
    const Tally tally = open_tally(words, marks, hot_sums, layout);
    const Deposits deposits = quantize((Uint)(in[0]), WIDE_IN(1), WIDE_IN(2));
    add_to_tally(&tally, FIRST(deposits.target), FIRST(deposits.quanta));
}
