// Finds each x whose square is high * 10^D + low with high + low = x.
//
// Subtracting the two gives x (x - 1) = high * nines, where nines = 10^D - 1. As nines is odd, it has an inverse modulo
// 2^64, and a product with that inverse is the exact quotient if there is one, and above `largest_quotient` if not.
// That spares a 64-bit division, which GPUs do in software.

__kernel void find_squares(__global Arena* matches, uint first, uint count, uint slab, ulong nines, ulong inverse,
                           ulong largest_quotient) {
    const Share share = own_share(count, slab);
    for (uint index = share.first; index < share.end; index += share.stride) {
        const uint x = first + index;
        const ulong high = (ulong)x * (x - 1) * inverse;
        if (high <= x && high <= largest_quotient && x - high <= nines) {
            __global uint* match = arena_allocate(matches, 1);
            if (match) {
                *match = x;
            }
        }
    }
}
