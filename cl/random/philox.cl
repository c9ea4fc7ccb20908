// Philox-2x32-10 (Salmon, Moraes, Dror and Shaw, 2011): for each key, a random permutation of the 64-bit counters.

INLINE uint2 philox(uint2 counter, uint key) {
#pragma unroll
    for (int round = 0; round < 10; ++round) {
        const ulong product = (ulong)counter.x * 0xd256d193U;
        counter = (uint2)((uint)(product >> 32) ^ key ^ counter.y, (uint)product);
        key += 0x9e3779b9U;
    }
    return counter;
}
