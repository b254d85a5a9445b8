/* The operations of cpu/vector.h in SSE4.2. */
#include <nmmintrin.h>

static inline lk_u16 lk_u16_min(lk_u16 a, lk_u16 b) {
    return (lk_u16)_mm_min_epu16((__m128i)a, (__m128i)b);
}

static inline lk_u32 lk_u32_min(lk_u32 a, lk_u32 b) {
    return (lk_u32)_mm_min_epu32((__m128i)a, (__m128i)b);
}

static inline lk_u16 lk_u16_distance(lk_u16 a, lk_u16 b) {
    return (lk_u16)_mm_abs_epi16((__m128i)(a - b));
}

static inline lk_u32 lk_u32_distance(lk_u32 a, lk_u32 b) {
    return (lk_u32)_mm_abs_epi32((__m128i)(a - b));
}

static inline uint16_t lk_u16_lowest(lk_u16 a) {
    return (uint16_t)_mm_cvtsi128_si32(_mm_minpos_epu16((__m128i)a));
}

static inline uint32_t lk_u32_lowest(lk_u32 a) {
    a = lk_u32_min(a, (lk_u32)_mm_shuffle_epi32((__m128i)a, 0x4E));
    return lk_u32_min(a, (lk_u32)_mm_shuffle_epi32((__m128i)a, 0xB1))[0];
}

static inline uint64_t lk_u16_below(lk_u16 a, lk_u16 b, lk_u16 bound) {
    /* Signed packing keeps a margin nonzero, and the addition carries that into its top bit. */
    const __m128i margins = _mm_packs_epi16(_mm_subs_epu16((__m128i)bound, (__m128i)a),
                                            _mm_subs_epu16((__m128i)bound, (__m128i)b));
    const __m128i bytes = _mm_adds_epu8(margins, _mm_set1_epi8(0x7F));
    return (uint32_t)_mm_movemask_epi8(bytes);
}

static inline uint64_t lk_u32_below(lk_u32 a, lk_u32 b, lk_u32 bound) {
    return (uint32_t)(_mm_movemask_ps((__m128)_mm_cmpgt_epi32((__m128i)bound, (__m128i)a)) |
                      _mm_movemask_ps((__m128)_mm_cmpgt_epi32((__m128i)bound, (__m128i)b)) << 4);
}

static inline uint64_t lk_f32_within(lk_f32 a, lk_f32 b, float range) {
    const __m128 distance = _mm_andnot_ps(_mm_set1_ps(-0.0F), a - b);
    return (uint32_t)_mm_movemask_ps(_mm_cmple_ps(distance, _mm_set1_ps(range)));
}

static inline lk_s8 lk_s8_distance(lk_s8 a, lk_s8 b) {
    return (lk_s8)_mm_abs_epi8((__m128i)(a - b));
}

static inline lk_u16 lk_s8_widen(lk_s8 a, int half) {
    return (lk_u16)_mm_cvtepi8_epi16(half ? _mm_unpackhi_epi64((__m128i)a, (__m128i)a)
                                          : (__m128i)a);
}

static inline lk_u8 lk_u8_clamp(lk_u8 a, lk_u8 low, lk_u8 high) {
    return (lk_u8)_mm_min_epu8(_mm_max_epu8((__m128i)a, (__m128i)low), (__m128i)high);
}
