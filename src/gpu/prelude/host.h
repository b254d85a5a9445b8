/* The part of the kernel language that definitions use, as host C spells it. */
#ifndef LK_GPU_PRELUDE_HOST_H
#define LK_GPU_PRELUDE_HOST_H

#include <stdint.h>
#include <string.h>

#define LK_HOST 1
#define LK_HAS_DOUBLES 1

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef int64_t lk_long;
typedef uint64_t lk_ulong;

#define LK_INLINE static inline __attribute__((always_inline))
#define LK_GLOBAL
#ifndef LK_UNROLL
#define LK_UNROLL
#endif

#define lk_atomic_load(address) __atomic_load_n(address, __ATOMIC_RELAXED)
#define lk_atomic_add(address, value) __atomic_fetch_add(address, value, __ATOMIC_RELAXED)

// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it
LK_INLINE uint lk_atomic_min(volatile uint *address, uint value) {
    uint old = lk_atomic_load(address);
    while (value < old && !__atomic_compare_exchange_n(address, &old, value, true, __ATOMIC_RELAXED,
                                                       __ATOMIC_RELAXED)) {
    }
    return old;
}

LK_INLINE float lk_float_from_bits(uint bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

LK_INLINE uint lk_float_bits(float value) {
    uint bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#define lk_count_word_bits(word) __builtin_popcount(word)
#define lk_float_abs(value) __builtin_fabsf(value)
#define lk_root(value) __builtin_sqrtf(value)
#define lk_root_estimate(value) __builtin_sqrtf(value)
#define LK_ROOT_IS_CLOSE true
#define lk_sum_of_sizes(a, b) (__builtin_abs(a) + __builtin_abs(b))

/* Both GPU languages have these for every integer type. */
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define abs(a) __builtin_abs(a)

#endif
