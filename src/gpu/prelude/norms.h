/* The two norms' arithmetic, for which NVIDIA has instructions of its own. */

/* |a| + |b| */
LK_INLINE int lk_sum_of_sizes(int a, int b) {
#if LK_PTX
    int sum;
    asm("sad.s32 %0, %1, 0, %2;" : "=r"(sum) : "r"(a), "r"(abs(b)));
    return sum;
#else
    return (int)abs(a) + (int)abs(b);
#endif
}

/* The quickest root of a float that is not subnormal. It is within 3 units in the last place and,
 * if LK_ROOT_IS_CLOSE, within 2^-23 of the root's size. */
#define LK_ROOT_IS_CLOSE (LK_PTX > 0)

LK_INLINE float lk_root_estimate(float value) {
#if LK_PTX
    float root;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(value));
    return root;
#else
    return lk_root(value);
#endif
}
