// Work-items that run in step. Only on NVIDIA's cards can they consult each other; elsewhere each is on its own.

#if NATIVE_FUNCTIONS && NVIDIA
#define WARP 32

// A vote also brings a warp together again, which otherwise stays split once a loop has atomics in it.
INLINE uint vote(bool flag) {
    uint votes;
    __asm__ __volatile__("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                         : "=r"(votes)
                         : "r"((uint)flag));
    return votes;
}

// Makes what the others wrote to local memory visible.
INLINE void meet_in_step(void) {
    __asm__ __volatile__("bar.warp.sync 0xffffffff;" : : : "memory");
}
#else
#define WARP 1

INLINE uint vote(bool flag) {
    return flag;
}

INLINE void meet_in_step(void) {}
#endif

INLINE bool any_in_step(bool flag) {
    return vote(flag) != 0;
}

// The photons that run in step and for which the mask holds. Where they cannot be counted, a usual number stands in,
// since work-items that went by their own photon alone would fall out of step.
#define USUAL_COUNT 8

INLINE uint count_in_step(Mask mask) {
    return LANES > 1 ? popcount(lane_bits(mask)) : WARP > 1 ? popcount(vote(any_lane(mask))) : USUAL_COUNT;
}
