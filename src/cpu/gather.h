/* Vector operations that move opaque elements of `size` bytes: 4, 8 or 16, known at compile time. */
#ifndef LK_CPU_GATHER_H
#define LK_CPU_GATHER_H

#include "cpu/vector.h"

#include <stdbool.h>
#include <string.h>

#define LK_GATHER_INLINE static inline __attribute__((always_inline))
#define LK_EACH_LANE(bytes) \
    _Pragma("GCC unroll 16") for (int i = 0; i < LK_VECTOR_BYTES / (bytes); i++)

/* Whether lk_lanes_select() costs nothing beside the operation that it follows. */
#define LK_HAS_MASKS (LK_VECTOR_BYTES == 64)

/* Element i is from `set` if bit i is, and else from `clear`. Higher bits are ignored. */
LK_GATHER_INLINE lk_u32 lk_lanes_select(uint32_t bits, int size, lk_u32 set, lk_u32 clear) {
#if LK_HAS_MASKS
    if (size == 4)
        return (lk_u32)_mm512_mask_mov_ps((__m512)clear, (__mmask16)bits, (__m512)set);
    const uint32_t doubles = size == 8 ? bits : _pdep_u32(bits, 0x55) * 3;
    return (lk_u32)_mm512_mask_mov_pd((__m512d)clear, (__mmask8)doubles, (__m512d)set);
#else
    lk_u32 own;
    LK_EACH_LANE(4) own[i] = 1U << i * 4 / size;
    const lk_u32 mask = (lk_u32)((own & bits) == own);
    return (set & mask) | (clear & ~mask);
#endif
}

/* Indices have 1, 2 or 4 bytes, and are below 2^31. */
LK_GATHER_INLINE size_t lk_index_at(const void *indices, int index_bytes, int i) {
    return index_bytes == 1   ? ((const uint8_t *)indices)[i]
           : index_bytes == 2 ? ((const uint16_t *)indices)[i]
                              : ((const uint32_t *)indices)[i];
}

#if LK_VECTOR_BYTES == 64
LK_GATHER_INLINE __m512i lk_sixteen_indices(const void *indices, int index_bytes) {
    return index_bytes == 1   ? (__m512i)lk_s32_load_u8(indices)
           : index_bytes == 2 ? (__m512i)lk_s32_load_u16(indices)
                              : _mm512_loadu_si512(indices);
}

LK_GATHER_INLINE __m256i lk_eight_indices(const void *indices, int index_bytes) {
    return index_bytes == 1   ? _mm256_cvtepu8_epi32(_mm_loadl_epi64(indices))
           : index_bytes == 2 ? _mm256_cvtepu16_epi32(_mm_loadu_si128(indices))
                              : _mm256_loadu_si256(indices);
}
#endif

/* Element i is `table[indices[i]]`. */
LK_GATHER_INLINE lk_u32 lk_lanes_gather(const void *table, int size, const void *indices,
                                        int index_bytes) {
#if LK_VECTOR_BYTES == 64 && !defined(NO_GATHER)
    if (size == 4)
        return (lk_u32)_mm512_i32gather_ps(lk_sixteen_indices(indices, index_bytes), table, 4);
    if (size == 8)
        return (lk_u32)_mm512_i32gather_pd(lk_eight_indices(indices, index_bytes), table, 8);
#endif
    const char *bytes = table;
    lk_f32 floats;
    lk_f64 doubles;
    if (size == 4) {
        LK_EACH_LANE(4) {
            float one;
            memcpy(&one, bytes + lk_index_at(indices, index_bytes, i) * 4, sizeof one);
            floats[i] = one;
        }
        return (lk_u32)floats;
    }
    LK_EACH_LANE(8) {
        double one;
        memcpy(&one, bytes + lk_index_at(indices, index_bytes, i * 8 / size) * size + i * 8 % size,
               sizeof one);
        doubles[i] = one;
    }
    return (lk_u32)doubles;
}

/* The same from a table of 16 elements, by bytes. */
LK_GATHER_INLINE lk_u32 lk_lanes_look_up(const void *table, int size, const uint8_t *indices) {
#if LK_VECTOR_BYTES == 64
    if (size == 4)
        return (lk_u32)_mm512_permutexvar_ps(lk_sixteen_indices(indices, 1), _mm512_loadu_ps(table));
    if (size == 8)
        return (lk_u32)_mm512_permutex2var_pd(
            _mm512_loadu_pd(table), _mm512_cvtepu8_epi64(_mm_loadl_epi64((const void *)indices)),
            _mm512_loadu_pd((const double *)table + 8));
#elif LK_VECTOR_BYTES == 32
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
