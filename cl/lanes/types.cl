// The lane types. A work-item carries LANES photons: one on a GPU, a vector of them on a CPU.
// Arithmetic, comparisons, `&&` and `?:` read the same on both, so the common path is written once.

// A contraction that the compiler chooses could differ between kernel variants, and the paths with it.
#pragma OPENCL FP_CONTRACT OFF

#define INLINE static inline __attribute__((always_inline))
#define JOIN_EXPANDED(left, right) left##right
#define JOIN(left, right) JOIN_EXPANDED(left, right)

#if LANES == 1
#define WIDE(name) name
#define LANE(type, value, lane) (value)
#define FIRST(value) (value)
typedef bool Mask;  // the result of a comparison
#else
#define WIDE(name) JOIN(name, LANES)
#define LANE(type, value, lane) (((__private type*)&(value))[lane])
#define FIRST(value) ((value).s0)
typedef WIDE(int) Mask;
#endif

typedef WIDE(float) Real;
typedef WIDE(int) Int;
typedef WIDE(uint) Uint;

#define to_real WIDE(convert_float)
#define to_int WIDE(convert_int)
#define to_uint WIDE(convert_uint)
#define real_from_bits WIDE(as_float)
#define int_from_bits WIDE(as_int)
#define uint_from_bits WIDE(as_uint)

typedef struct {
    Real x, y, z;
} Vector;

INLINE Vector spread(float3 value) {
    const Vector vector = {(Real)(value.x), (Real)(value.y), (Real)(value.z)};
    return vector;
}

INLINE float3 first_vector(Vector vector) {
    return (float3)(FIRST(vector.x), FIRST(vector.y), FIRST(vector.z));
}

INLINE Vector choose_vector(Mask mask, Vector chosen, Vector otherwise) {
    const Vector vector = {mask ? chosen.x : otherwise.x, mask ? chosen.y : otherwise.y, mask ? chosen.z : otherwise.z};
    return vector;
}

INLINE Real dot_of(Vector a, Vector b) {
    return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z));
}

// s a + t b
INLINE Vector combine(Real s, Vector a, Real t, Vector b) {
    const Vector vector = {fma(s, a.x, t * b.x), fma(s, a.y, t * b.y), fma(s, a.z, t * b.z)};
    return vector;
}

INLINE Mask first_lane_only(void) {
    Int flags = 0;
    LANE(int, flags, 0) = 1;
    return flags != 0;
}
