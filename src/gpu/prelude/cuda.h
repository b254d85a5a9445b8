/* The kernel language, as CUDA spells it. */
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef long long lk_long;
typedef unsigned long long lk_ulong;

#define LK_HAS_DOUBLES 1
#define LK_KERNEL extern "C" __global__ void
/* For groups of `items` along x, with few enough registers that `groups` fit a unit at once. */
#define LK_KERNEL_SIZED(items, groups) extern "C" __global__ void __launch_bounds__(items, groups)
#define lk_bound_registers(groups)
#define LK_INLINE static __device__ __forceinline__
#define LK_GLOBAL
#define LK_LOCAL
#define LK_SHARED __shared__
#define LK_UNROLL _Pragma("unroll")
#define LK_ROLLED _Pragma("unroll 1")

#define lk_item_x() ((int)threadIdx.x)
#define lk_group_x() ((int)blockIdx.x)
#define lk_group_y() ((int)blockIdx.y)
#define lk_items_x() ((int)blockDim.x)
#define lk_groups_y() ((int)gridDim.y)
#define lk_global_x() ((int)(blockIdx.x * blockDim.x + threadIdx.x))
#define lk_global_y() ((int)(blockIdx.y * blockDim.y + threadIdx.y))
/* The first orders a group's accesses to local memory, and the second to global memory too. */
#define lk_barrier() __syncthreads()
#define lk_global_barrier() __syncthreads()
/* The first waits for the end of the stream's previous kernel: see lk_gpu_grid. The second lets the
 * next one start, and run up to that point. */
#if __CUDA_ARCH__ >= 900
#define lk_await_turn() asm volatile("griddepcontrol.wait;" ::: "memory")
#define lk_invite_next() asm volatile("griddepcontrol.launch_dependents;")
#else
#define lk_invite_next()
#define lk_await_turn()
#endif

/* Atomics take the address of a volatile uint, in global or local memory. */
#define lk_atomic_load(address) (*(address))
#define lk_atomic_min(address, value) atomicMin((uint *)(address), value)
#define lk_atomic_add(address, value) atomicAdd((uint *)(address), value)

#define lk_float_from_bits(bits) __uint_as_float(bits)
#define lk_float_bits(value) __float_as_uint(value)
#define lk_double_from_bits(bits) __longlong_as_double((lk_long)(bits))
#define lk_double_bits(value) ((lk_ulong)__double_as_longlong(value))
#define lk_float_abs(value) fabsf(value)
#define lk_root(value) sqrtf(value)
#define lk_exact_fuse(a, b, c) fmaf(a, b, c)
#define lk_fuse(a, b, c) fmaf(a, b, c)
#define lk_uint4(x, y, z, w) make_uint4(x, y, z, w)
#define lk_uint2(x, y) make_uint2(x, y)
#define lk_highest_bit(word) (31 - __clz(word))
#define lk_count_bits(word) __popcll(word)
#define lk_count_word_bits(word) __popc(word)
