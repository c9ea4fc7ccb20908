// Fills a chunk with 16-byte stores.

__kernel void fill_value(__global uint4* chunk, uint vectors, uint slab, uint4 pattern) {
    const Share share = own_share(vectors, slab);
    for (uint index = share.first; index < share.end; index += share.stride) {
        chunk[index] = pattern;
    }
}

// The bits of a double for a whole number up to 2^53, made without doubles, which a device need not have.
static inline ulong double_bits(ulong whole) {
    const ulong zeros = clz(whole);
    return whole == 0 ? 0 : (1086 - zeros) << 52 | (whole << zeros << 1) >> 12;
}

// Vector `index` of the array whose element i is i. Integers wrap, and floats round to nearest.
static inline uint4 iota_vector(uint type, ulong index) {
    const ulong4 four = 4 * index + (ulong4)(0, 1, 2, 3);
    const ulong2 two = 2 * index + (ulong2)(0, 1);
    switch (type) {
        case TYPE_U8:
            return as_uint4((uchar)(16 * index) + (uchar16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
        case TYPE_I32:
            return convert_uint4(four);
        case TYPE_F32:
            return as_uint4((float4)((float)four.x, (float)four.y, (float)four.z, (float)four.w));
        case TYPE_I64:
            return as_uint4(two);
        default:
            return as_uint4((ulong2)(double_bits(two.x), double_bits(two.y)));
    }
}

__kernel void fill_iota(__global uint4* chunk, uint vectors, uint slab, uint type, ulong first_vector) {
    const Share share = own_share(vectors, slab);
    for (uint index = share.first; index < share.end; index += share.stride) {
        chunk[index] = iota_vector(type, first_vector + index);
    }
}
