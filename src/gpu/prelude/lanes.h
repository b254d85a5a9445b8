/* What work-items that issue together can do more cheaply than a whole group. */

/* A barrier for local memory that is shared only within runs of this many work-items, or anyhow if
 * that is 0. All of the group reach it. */
LK_INLINE void lk_barrier_within(int items) {
#if LK_PTX >= 70
    if (items > 0 && 32 % items == 0) {
        asm volatile("bar.warp.sync -1;" ::: "memory");
        return;
    }
#endif
    lk_barrier();
}

/* Where this is 1, as lk_gpu_has_shuffles() tells the host, each 32 work-items can swap values with
 * no barrier. All of them call, and get the value of the one whose number is theirs ^ `apart`. */
#define LK_HAS_SHUFFLES (LK_PTX > 0)

#if LK_HAS_SHUFFLES
/* A value that all 32 have. Knowing that, the compiler branches and computes on it more cheaply. */
LK_INLINE int lk_as_uniform(int value) {
    asm volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(value));
    return value;
}

LK_INLINE float lk_swap_floats(float value, int apart) {
    asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+f"(value) : "r"(apart));
    return value;
}

LK_INLINE double lk_swap_doubles(double value, int apart) {
    asm volatile("{ .reg .b32 low, high; mov.b64 {low, high}, %0;"
                 "shfl.sync.bfly.b32 low, low, %1, 31, -1;"
                 "shfl.sync.bfly.b32 high, high, %1, 31, -1; mov.b64 %0, {low, high}; }"
                 : "+d"(value)
                 : "r"(apart));
    return value;
}
#endif

/* What a work-item learns from the others of its run. Those at its ends get their own values in
 * place of a missing neighbour's. */
typedef struct lk_lane_news {
    uint before; /* the `last` of the work-item before */
    uint after;  /* the `first` of the one after */
    uint least;  /* of all their `halves`, in each half */
} lk_lane_news;

/* Runs are of `lanes` work-items, a power of two up to 32. All of the group call, with the same
 * `scratch`, which has an element for each and is used only where there are no shuffles. */
LK_INLINE lk_lane_news lk_lanes_exchange(LK_LOCAL lk_lane_news *scratch, int lanes, uint first,
                                         uint last, uint halves) {
    lk_lane_news news = {last, first, halves};
#if LK_HAS_SHUFFLES
    asm volatile("shfl.sync.up.b32 %0, %0, 1, %1, -1;"
                 : "+r"(news.before)
                 : "r"((32 - lanes) << 8));
    asm volatile("shfl.sync.down.b32 %0, %0, 1, %1, -1;"
                 : "+r"(news.after)
                 : "r"((32 - lanes) << 8 | 31));
#if LK_PTX >= 80
    if (lanes == 32) {
        uint low = halves & 0xFFFF;
        asm volatile("redux.sync.min.u32 %0, %0, -1;" : "+r"(low));
        asm volatile("redux.sync.min.u32 %0, %0, -1;" : "+r"(halves));
        news.least = lk_bytes_pick(low, halves, 0x7610);
        return news;
    }
#endif
    LK_UNROLL
    for (int apart = 1; apart < 32; apart *= 2)
        if (apart < lanes)
            news.least = lk_halves_min(
                news.least, lk_float_bits(lk_swap_floats(lk_float_from_bits(news.least), apart)));
#else
    const int item = lk_item_x();
    const int start = item / lanes * lanes;
    scratch[item] = news;
    lk_barrier();
    news.before = scratch[max(item - 1, start)].before;
    news.after = scratch[min(item + 1, start + lanes - 1)].after;
    for (int i = 0; i < lanes; i++)
        news.least = lk_halves_min(news.least, scratch[start + i].least);
    lk_barrier();
#endif
    return news;
}
