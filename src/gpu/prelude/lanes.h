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
