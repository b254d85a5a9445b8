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
