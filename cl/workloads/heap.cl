// Each work-group allocates two lists from the arena and fills them. A list is its number, its length, and its items.

typedef struct {
    uint group;
    uint lengths[2];
    uint waiting;  // a bit for each list that has no memory yet
} HeapTask;

static inline uint list_item(uint list, uint position) {
    return list * 2654435761U + position * position + 1;
}

// Returns where the list's items begin, in words from the arena's start, or 0 if there is nothing to fill.
static inline uint allocate_list(__global Arena* arena, __global HeapTask* task, uint which) {
    if ((task->waiting >> which & 1) == 0) {
        return 0;
    }
    __global uint* list = arena_allocate(arena, LIST_HEADER_WORDS + task->lengths[which]);
    if (!list) {
        return 0;
    }
    list[0] = 2 * task->group + which;
    list[1] = task->lengths[which];
    task->waiting ^= 1U << which;
    return (uint)(list + LIST_HEADER_WORDS - (__global uint*)arena);
}

__kernel void fill_lists(__global Arena* arena, __global HeapTask* tasks, uint count) {
    __local uint starts[2];
    for (size_t index = get_group_id(0); index < count; index += get_num_groups(0)) {
        __global HeapTask* task = tasks + index;
        if (get_local_id(0) == 0) {
            starts[0] = allocate_list(arena, task, 0);
            starts[1] = allocate_list(arena, task, 1);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint which = 0; which < 2; ++which) {
            __global uint* items = (__global uint*)arena + starts[which];
            const uint length = starts[which] == 0 ? 0 : task->lengths[which];
            for (uint position = get_local_id(0); position < length; position += get_local_size(0)) {
                items[position] = list_item(2 * task->group + which, position);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
