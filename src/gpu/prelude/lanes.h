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
