// Everything that is particular to a compiler or a processor, each piece with a portable form.

#if !PORTABLE && LANES == 16 && defined(__AVX512DQ__)
#define USE_AVX512
#elif !PORTABLE && LANES == 8 && defined(__AVX2__)
#define USE_AVX2
#endif

// Bit k is set if the mask holds in lane k.
INLINE uint lane_bits(Mask mask) {
#if defined(USE_AVX512)
    return __builtin_ia32_cvtd2mask512(mask);
#elif defined(USE_AVX2)
    return __builtin_ia32_movmskps256(as_float8(mask));
#else
    uint bits = 0;
    for (int lane = 0; lane < LANES; ++lane) {
        bits |= (LANE(int, mask, lane) != 0) << lane;
    }
    return bits;
#endif
}

INLINE int lowest_lane(uint bits) {
#if LANES == 1
    return 0;
#elif defined(USE_AVX512) || defined(USE_AVX2)
    return __builtin_ctz(bits);
#else
    return 31 - clz(bits & -bits);
#endif
}

// not_empty is the mask itself. It tells the compiler that some lane is set, which spares one lane all selections.
#if LANES == 1
#define any_lane(mask) (mask)
#define not_empty(mask) true
#define FOR_EACH_LANE(lane, mask) for (int lane = 0, pending = (mask); pending; pending = 0)
#else
#define any_lane(mask) (lane_bits(mask) != 0)
#define not_empty(mask) (mask)
#define FOR_EACH_LANE(lane, mask) \
    for (uint pending = lane_bits(mask), lane = 0; pending && (lane = lowest_lane(pending), 1); pending &= pending - 1)
#endif

// table[index] in the lanes of the mask, `otherwise` in the rest.
INLINE Real gather_real(__global const float* table, Uint index, Mask mask, Real otherwise) {
#if defined(USE_AVX512)
    return __builtin_ia32_gathersiv16sf(otherwise, (const void*)(size_t)table, as_int16(index), lane_bits(mask), 4);
#else
    FOR_EACH_LANE (lane, mask) {
        LANE(float, otherwise, lane) = table[LANE(uint, index, lane)];
    }
    return otherwise;
#endif
}

// Stores the lanes of the mask one after another. There must be room for all lanes.
INLINE void store_packed(uint* list, Uint values, Mask mask) {
#if defined(USE_AVX512)
    vstore16(as_uint16(__builtin_ia32_compresssi512_mask(as_int16(values), as_int16(values), lane_bits(mask))), 0,
             list);
#else
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        *list = LANE(uint, values, lane);
        list += LANE(int, mask, lane) != 0;
    }
#endif
}

INLINE void prefetch_for_writing(__global const uint* word) {
#if defined(USE_AVX512) || defined(USE_AVX2)
    __builtin_prefetch((const void*)(size_t)word, 1);
#else
    prefetch(word, 1);
#endif
}

#if LABEL_BYTES == 1
typedef uchar Label;
#elif LABEL_BYTES == 2
typedef ushort Label;
#else
typedef uint Label;
#endif

// As gather_real. Four bytes must be readable from each label.
INLINE Uint gather_label(__global const Label* labels, Uint index, Mask mask, Uint otherwise) {
#if defined(USE_AVX512)
    const int16 words = __builtin_ia32_gathersiv16si(as_int16(otherwise), (const void*)(size_t)labels, as_int16(index),
                                                     lane_bits(mask), LABEL_BYTES);
    return as_uint16(words) & (Label)-1;
#else
    index = mask ? index : 0;
    Uint result;
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        LANE(uint, result, lane) = labels[LANE(uint, index, lane)];
    }
    return mask ? result : otherwise;
#endif
}

// a * b + c, in 64 bits.
INLINE void multiply_add_wide(Uint a, uint b, Uint c, Uint* low, Uint* high) {
#if defined(USE_AVX512)
    // Even and odd lanes apart, which spares widening and narrowing the vectors.
    const ulong8 even = (as_ulong8(a) & 0xffffffffUL) * b + (as_ulong8(c) & 0xffffffffUL);
    const ulong8 odd = (as_ulong8(a) >> 32) * b + (as_ulong8(c) >> 32);
    *low = __builtin_shufflevector(as_uint16(even), as_uint16(odd), 0, 16, 2, 18, 4, 20, 6, 22, 8, 24, 10, 26, 12, 28,
                                   14, 30);
    *high = __builtin_shufflevector(as_uint16(even), as_uint16(odd), 1, 17, 3, 19, 5, 21, 7, 23, 9, 25, 11, 27, 13, 29,
                                    15, 31);
#elif NATIVE_FUNCTIONS && NVIDIA
    ulong sum;
    __asm__("mad.wide.u32 %0, %1, %2, %3;" : "=l"(sum) : "r"(a), "r"(b), "l"((ulong)c));
    __asm__("mov.b64 {%0, %1}, %2;" : "=r"(*low), "=r"(*high) : "l"(sum));
#else
    const WIDE(ulong) product = WIDE(convert_ulong)(a) * b + WIDE(convert_ulong)(c);
    *low = to_uint(product);
    *high = to_uint(product >> 32);
#endif
}

// -x. NVIDIA's compiler folds only this form into the instruction that uses it.
INLINE Real negated(Real x) {
#if NATIVE_FUNCTIONS && NVIDIA
    __asm__("neg.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return -x;
#endif
}

// Neither argument may be NaN. A CPU's fmin and fmax spend three instructions on that case.
INLINE Real lesser(Real a, Real b) {
#if LANES == 1
    return fmin(a, b);
#else
    return a < b ? a : b;
#endif
}

INLINE Real greater(Real a, Real b) {
#if LANES == 1
    return fmax(a, b);
#else
    return a > b ? a : b;
#endif
}

// GPUs have these functions in hardware, to about 2^-22. On a CPU the `native_` forms are slow library calls.
#if NATIVE_FUNCTIONS && NVIDIA
// NVIDIA's `native_` forms spend three more instructions on subnormal numbers, whatever the build options say.
#define HARDWARE_FUNCTION(name, standard, instruction)                     \
    INLINE float name(float x) {                                           \
        float y;                                                           \
        __asm__(instruction ".approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x)); \
        return y;                                                          \
    }
#else
#define HARDWARE_FUNCTION(name, standard, instruction) \
    INLINE float name(float x) {                       \
        return standard(x);                            \
    }
#endif

#if NATIVE_FUNCTIONS
HARDWARE_FUNCTION(reciprocal, native_recip, "rcp")
HARDWARE_FUNCTION(square_root, native_sqrt, "sqrt")
HARDWARE_FUNCTION(hardware_log2, native_log2, "lg2")
HARDWARE_FUNCTION(hardware_exp2, native_exp2, "ex2")
#else
INLINE Real reciprocal(Real x) {
    return 1.0f / x;
}

INLINE Real square_root(Real x) {
    return sqrt(x);
}
#endif
