/* Vector operations that move opaque elements of `size` bytes: 4, 8 or 16, known at compile time.
 * They are for vectors of up to 32 bytes: wider ones only add steps to a gather. */
#ifndef LK_CPU_GATHER_H
#define LK_CPU_GATHER_H

#define LK_NARROW_VECTORS
#include "cpu/vector.h"

#include <string.h>

#define LK_GATHER_INLINE static inline __attribute__((always_inline))
#define LK_EACH_LANE(bytes) \
    _Pragma("GCC unroll 16") for (int i = 0; i < LK_VECTOR_BYTES / (bytes); i++)

/* Element i is from `set` if bit i is, and else from `clear`. Higher bits are ignored. */
LK_GATHER_INLINE lk_u32 lk_lanes_select(uint32_t bits, int size, lk_u32 set, lk_u32 clear) {
    lk_u32 own;
    LK_EACH_LANE (4)
        own[i] = 1U << i * 4 / size;
    const lk_u32 mask = (lk_u32)((own & bits) == own);
    return (set & mask) | (clear & ~mask);
}

typedef float lk_quarter __attribute__((vector_size(16)));

/* An element of a table. Indices have 1, 2 or 4 bytes. */
LK_GATHER_INLINE const void *lk_element_at(const void *table, int size, const void *indices,
                                           int index_bytes, int i) {
    const size_t index = index_bytes == 1   ? ((const uint8_t *)indices)[i]
                         : index_bytes == 2 ? ((const uint16_t *)indices)[i]
                                            : ((const uint32_t *)indices)[i];
    return (const char *)table + index * size;
}

/* Bytes 16 q to 16 q + 15 of a gather. Left to itself, GCC takes them through integer registers. */
LK_GATHER_INLINE lk_quarter lk_gather_quarter(const void *table, int size, const void *indices,
                                              int index_bytes, int q) {
#define LK_AT(i) lk_element_at(table, size, indices, index_bytes, q * 16 / size + (i))
    lk_quarter all;
#if defined(__x86_64__)
    if (size == 8)
        return _mm_loadh_pi(_mm_castsi128_ps(_mm_loadl_epi64(LK_AT(0))), LK_AT(1));
    if (size == 4) {
        all = _mm_insert_ps(_mm_load_ss(LK_AT(0)), _mm_load_ss(LK_AT(1)), 0x10);
        all = _mm_insert_ps(all, _mm_load_ss(LK_AT(2)), 0x20);
        return _mm_insert_ps(all, _mm_load_ss(LK_AT(3)), 0x30);
    }
#endif
    for (int i = 0; i < 16 / size; i++)
        memcpy((char *)&all + i * size, LK_AT(i), (size_t)size);
    return all;
#undef LK_AT
}

/* Element i is `table[indices[i]]`. The gather instructions take up to twice as long as these loads
 * on Intel's processors with current microcode. */
LK_GATHER_INLINE lk_u32 lk_lanes_gather(const void *table, int size, const void *indices,
                                        int index_bytes) {
#define LK_QUARTER(q) lk_gather_quarter(table, size, indices, index_bytes, q)
#if LK_VECTOR_BYTES == 32
    return (lk_u32)_mm256_set_m128(LK_QUARTER(1), LK_QUARTER(0));
#else
    return (lk_u32)LK_QUARTER(0);
#endif
#undef LK_QUARTER
}

/* Every element is this one. */
LK_GATHER_INLINE lk_u32 lk_lanes_repeat(const void *element, int size) {
    typedef uint64_t pairs __attribute__((vector_size(LK_VECTOR_BYTES)));
    static const uint8_t zeros[LK_VECTOR_BYTES / 16] = {0};
    uint32_t word;
    uint64_t pair;
    if (size == 16)
        return lk_lanes_gather(element, size, zeros, 1);
    if (size == 4) {
        memcpy(&word, element, sizeof word);
        return (lk_u32){0} + word;
    }
    memcpy(&pair, element, sizeof pair);
    return (lk_u32)((pairs){0} + pair);
}

/* The same from a table of 16 elements, by bytes. */
LK_GATHER_INLINE lk_u32 lk_lanes_look_up(const void *table, int size, const uint8_t *indices) {
#if LK_VECTOR_BYTES == 32
    if (size == 4) {
        const __m256i which = (__m256i)lk_s32_load_u8(indices);
        return (lk_u32)_mm256_blendv_ps(
            _mm256_permutevar8x32_ps(_mm256_loadu_ps(table), which),
            _mm256_permutevar8x32_ps(_mm256_loadu_ps((const float *)table + 8), which),
            (__m256)_mm256_slli_epi32(which, 28));
    }
#endif
    return lk_lanes_gather(table, size, indices, 1);
}

#endif
