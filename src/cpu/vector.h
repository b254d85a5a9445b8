/* Vector operations, for sources that are compiled once for each instruction set.
 *
 * The types are the compiler's own vectors, so +, - and | work on them. What the compiler would do
 * badly is in one small header a set, which defines, for T in u8, u16 and u32:
 *
 *   lk_T_min(a, b)
 *   lk_T_distance(a, b)         |a - b|, for lanes whose top bit is clear; not for u8
 *   lk_T_lowest(a)              the smallest lane
 *   lk_T_below(a, b, bound)     a bit for each lane of a, then of b, that is below bound's, up to
 *                               64 bits; u32 lanes must have their top bit clear
 *   lk_f32_within(a, b, range)  a bit for each lane where |a - b| <= range, so never for NaN
 *   lk_f64_min(a, b)            of numbers
 *   lk_u8_any(a)                whether a bit is set
 *   lk_u8_all_lowest(a)         the smallest lane, in every lane
 *   lk_u8_add_capped(a, b)      a + b, or 255 if that is less
 *   lk_u8_shift_up(before, a)   each lane of a in the next, and the last of `before` in the first
 *   lk_u8_shift_down(a, after)  each lane of a in the one before, and the first of `after` last
 *   lk_u8_clamp(a, low, high)
 *   lk_s8_distance(a, b)        |a - b|, for lanes whose top bit is clear
 *   lk_s8_widen(a, half)        the first half of the lanes (0) or the second (1), sign-extended
 *   lk_s16_load_u8(from), lk_s32_load_u8(from), lk_s32_load_u16(from)   a sample for each lane
 *   lk_u8_load_blocks(from, step)  each 16 bytes from `step` further on than the last
 *   lk_u8_lookup(a, indices)    within each 16 bytes; an index with its top bit set gives 0
 *   lk_s16_dot(a, b)            the sums of neighbouring pairs of products
 *   lk_s16_abs(a)
 *   lk_s16_squares(a, b, half)  a^2 + b^2 for one half (0 or 1) of the lanes, in some order
 *   lk_s32_join(a, b)           in each 16 bytes, the lanes of a and then of b, which must fit 16
 *                               bits. That puts two such halves back in their order
 *   lk_s16_saturate(a, b)       the lanes of a, then of b, clamped to bytes
 *   lk_f32_root(a), lk_f32_round(a)   the latter to the nearest integer
 *   lk_f32_rough_root(a)        of whole numbers; quicker, and within 2^-13 of the root's size, if
 *                               LK_HAS_ROUGH_ROOT, and otherwise lk_f32_root(a)
 *   lk_f32_fuse(a, b, c)        a * b + c, rounded once if the set can
 *   lk_f64_fuse(a, b, c)        the same in doubles
 *   lk_f32_fuse_off(a, b, c)    c - a * b, likewise
 *   lk_f32_mingle(a, b, half)   in each 16 bytes, one half of a's lanes in turn with those of b
 *   lk_u8_mingle(a, b, half)    likewise
 *   lk_f32_zip(a, b, half)      lk_f32_mingle() across the whole vector
 *   lk_f32_unzip(a, b, odd)     the even lanes of a and then of b, or the odd ones
 *   lk_f32_store_some(to, a, count)   the first lanes: from none to all
 *   lk_u8_stream(to, a)         a store to an aligned vector that bypasses the caches, if any does
 *   lk_stream_fence()           orders such stores before later ones */
#ifndef LK_CPU_VECTOR_H
#define LK_CPU_VECTOR_H

#include <stdint.h>

/* With LK_NARROW_VECTORS, AVX-512 gives only its registers. */
#if defined(__AVX512BW__) && !defined(LK_NARROW_VECTORS)
#define LK_VECTOR_BYTES 64
#define LK_VECTOR_HEADER "cpu/vector/avx512.h"
#elif defined(__AVX2__)
#define LK_VECTOR_BYTES 32
#define LK_VECTOR_HEADER "cpu/vector/avx2.h"
#elif defined(__SSE4_2__)
#define LK_VECTOR_BYTES 16
#define LK_VECTOR_HEADER "cpu/vector/sse42.h"
#else
#define LK_VECTOR_BYTES 16
#define LK_VECTOR_HEADER "cpu/vector/neon.h"
#endif

typedef uint8_t lk_u8 __attribute__((vector_size(LK_VECTOR_BYTES)));
typedef int8_t lk_s8 __attribute__((vector_size(LK_VECTOR_BYTES)));
typedef uint16_t lk_u16 __attribute__((vector_size(LK_VECTOR_BYTES)));
typedef int16_t lk_s16 __attribute__((vector_size(LK_VECTOR_BYTES)));
typedef int32_t lk_s32 __attribute__((vector_size(LK_VECTOR_BYTES)));
typedef uint32_t lk_u32 __attribute__((vector_size(LK_VECTOR_BYTES)));
typedef float lk_f32 __attribute__((vector_size(LK_VECTOR_BYTES)));
typedef double lk_f64 __attribute__((vector_size(LK_VECTOR_BYTES)));

/* For loads and stores at any element of an array. */
typedef lk_u8 lk_u8_unaligned __attribute__((aligned(1)));
typedef lk_s8 lk_s8_unaligned __attribute__((aligned(1)));
typedef lk_u16 lk_u16_unaligned __attribute__((aligned(2)));
typedef lk_u32 lk_u32_unaligned __attribute__((aligned(4)));
typedef lk_f32 lk_f32_unaligned __attribute__((aligned(4)));

#include LK_VECTOR_HEADER

static inline uint8_t lk_u8_lowest(lk_u8 a) {
    return lk_u8_all_lowest(a)[0];
}

/* lk_u8_lowest() of each of 16 vectors, in half the time. Each round halves their number. */
static inline void lk_u8_lowest_of_16(const lk_u8 *from, uint8_t *lowest) {
    lk_u8 rest[8];
#pragma GCC unroll 4
    for (int count = 8; count > 0; count /= 2, from = rest)
#pragma GCC unroll 8
        for (int i = 0; i < count; i++)
            rest[i] = lk_u8_min(lk_u8_mingle(from[i], from[i + count], 0),
                                lk_u8_mingle(from[i], from[i + count], 1));
    uint8_t blocks[LK_VECTOR_BYTES / 16][16];
    __builtin_memcpy(blocks, rest, sizeof blocks);
    for (int block = 1; block < LK_VECTOR_BYTES / 16; block++)
#pragma GCC unroll 1
        for (int i = 0; i < 16; i++)
            blocks[0][i] = blocks[block][i] < blocks[0][i] ? blocks[block][i] : blocks[0][i];
    __builtin_memcpy(lowest, blocks[0], 16);
}

/* A load of a vector that several operations use. The compiler would repeat it in each, which pays
 * only where registers are few. */
static inline lk_f32 lk_f32_load_once(const lk_f32 *from) {
    return LK_VECTOR_BYTES == 64 ? *(const volatile lk_f32 *)from : *from;
}

#ifndef LK_HAS_ROUGH_ROOT
#define LK_HAS_ROUGH_ROOT 0
static inline lk_f32 lk_f32_rough_root(lk_f32 a) {
    return lk_f32_root(a);
}
#endif

#endif
