/* The kernel language, as OpenCL C 1.2 spells it. */
#pragma OPENCL FP_CONTRACT OFF
typedef long lk_long;
typedef ulong lk_ulong;

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define LK_HAS_DOUBLES 1
#endif

#define LK_KERNEL __kernel void
#define LK_KERNEL_SIZED(items, groups) \
    __kernel __attribute__((reqd_work_group_size(items, 1, 1))) void
/* OpenCL C cannot say `groups`. A kernel that needs it repeats it here: see opencl_bounds.h. */
#if LK_PTX
#define lk_bound_registers(groups) asm volatile("// groups a unit: %0" : : "n"(groups))
#else
#define lk_bound_registers(groups)
#endif
#define LK_INLINE static inline __attribute__((always_inline))
#define LK_GLOBAL __global
#define LK_LOCAL __local
#define LK_SHARED __local
#define LK_UNROLL _Pragma("unroll")
#define LK_ROLLED _Pragma("unroll 1")

#define lk_item_x() ((int)get_local_id(0))
#define lk_group_x() ((int)get_group_id(0))
#define lk_group_y() ((int)get_group_id(1))
#define lk_items_x() ((int)get_local_size(0))
#define lk_groups_y() ((int)get_num_groups(1))
#define lk_global_x() ((int)get_global_id(0))
#define lk_global_y() ((int)get_global_id(1))
#define lk_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define lk_global_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define lk_await_turn()
#define lk_invite_next()

/* Atomics take the address of a volatile uint, in global or local memory. */
#if LK_PTX
#define lk_atomic_load(address) (*(address))
#else
#define lk_atomic_load(address) atomic_or(address, 0U)
#endif
#define lk_atomic_min(address, value) atomic_min(address, value)
#define lk_atomic_add(address, value) atomic_add(address, value)

#define lk_float_from_bits(bits) as_float(bits)
#define lk_float_bits(value) as_uint(value)
#define lk_double_from_bits(bits) as_double(bits)
#define lk_double_bits(value) as_ulong(value)
#define lk_float_abs(value) fabs(value)
#define lk_root(value) sqrt(value)
/* a * b + c, rounded once; and the same, but rounded twice where that is quicker. */
#define lk_exact_fuse(a, b, c) fma((float)(a), (float)(b), (float)(c))
#if LK_PTX || defined(FP_FAST_FMAF)
#define lk_fuse(a, b, c) fma(a, b, c)
#else
#define lk_fuse(a, b, c) ((a) * (b) + (c))
#endif
#define lk_uint4(x, y, z, w) ((uint4)(x, y, z, w))
#define lk_uint2(x, y) ((uint2)(x, y))
#define lk_highest_bit(word) (31 - (int)clz(word))
#define lk_count_bits(word) ((int)popcount(word))
#define lk_count_word_bits(word) ((int)popcount(word))
