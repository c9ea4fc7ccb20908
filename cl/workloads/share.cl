// Divides up to 2^30 indices. Each work-group takes a slab of them, and its work-items take turns within it: on a GPU
// neighbours touch memory side by side, and on a CPU, with one work-item to a group, a core runs straight through.

typedef struct {
    uint first;
    uint end;
    uint stride;
} Share;

static inline Share own_share(uint count, uint slab) {
    const uint start = (uint)min((ulong)get_group_id(0) * slab, (ulong)count);
    const Share share = {start + (uint)get_local_id(0), min(start + slab, count), (uint)get_local_size(0)};
    return share;
}
