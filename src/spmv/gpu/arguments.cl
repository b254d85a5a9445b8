/* How the kernels are given arrays: a buffer, and an offset in bytes. */
#define SPMV_IN(name) LK_GLOBAL const uchar *name##_buffer, lk_long name##_offset
#define SPMV_BYTES(name) (name##_buffer + name##_offset)
#define SPMV_ELEMENTS(name) ((LK_GLOBAL const spmv_element *)SPMV_BYTES(name))

/* `old` is the y that beta scales, and may be y itself. */
#define SPMV_RESULT SPMV_IN(old), LK_GLOBAL uchar *y_buffer, lk_long y_offset, spmv_scales scales

typedef struct spmv_sink {
    LK_GLOBAL const spmv_element *old;
    LK_GLOBAL spmv_element *y;
    spmv_scales scales;
} spmv_sink;

#define SPMV_SINK {SPMV_ELEMENTS(old), (LK_GLOBAL spmv_element *)SPMV_BYTES(y), scales}

LK_INLINE void spmv_store(const spmv_sink *sink, lk_long row, spmv_number sum) {
    sink->y[row] = spmv_result(sum, sink->scales, sink->old + row);
}

LK_INLINE lk_long spmv_global_item(void) {
    return (lk_long)lk_group_x() * lk_items_x() + lk_item_x();
}

/* The sum over each `team` neighbouring work-items, a power of two, for the first of them. The
 * whole group calls it, with a place in `room` for each. */
LK_INLINE spmv_number spmv_team_sum(spmv_number own, int team, LK_LOCAL spmv_number *room) {
    const int item = lk_item_x();
    for (int apart = team / 2; apart > 0; apart /= 2) {
        room[item] = own;
        lk_barrier();
        own = spmv_add(own, room[item ^ apart]);
        lk_barrier();
    }
    return own;
}
