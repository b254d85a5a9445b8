/* The operations of cpu/vector.h in AVX-512. */
#include <immintrin.h>

static inline lk_u8 lk_u8_min(lk_u8 a, lk_u8 b) {
    return (lk_u8)_mm512_min_epu8((__m512i)a, (__m512i)b);
}

static inline lk_u8 lk_u8_add_capped(lk_u8 a, lk_u8 b) {
    return (lk_u8)_mm512_adds_epu8((__m512i)a, (__m512i)b);
}

static inline lk_u8 lk_u8_all_lowest(lk_u8 a) {
    const __m256i half = _mm256_min_epu8(_mm512_castsi512_si256((__m512i)a),
                                         _mm512_extracti64x4_epi64((__m512i)a, 1));
    const __m128i quarter =
        _mm_min_epu8(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
    return (lk_u8)_mm512_broadcastb_epi8(
        _mm_minpos_epu16(_mm_min_epu8(quarter, _mm_srli_epi16(quarter, 8))));
}

static inline uint64_t lk_u8_below(lk_u8 a, lk_u8, lk_u8 bound) {
    return _mm512_cmplt_epu8_mask((__m512i)a, (__m512i)bound);
}

static inline lk_u8 lk_u8_mingle(lk_u8 a, lk_u8 b, int half) {
    return (lk_u8)(half ? _mm512_unpackhi_epi8((__m512i)a, (__m512i)b)
                        : _mm512_unpacklo_epi8((__m512i)a, (__m512i)b));
}

static inline lk_u8 lk_u8_shift_up(lk_u8 before, lk_u8 a) {
    const __m512i earlier = _mm512_alignr_epi32((__m512i)a, (__m512i)before, 12);
    return (lk_u8)_mm512_alignr_epi8((__m512i)a, earlier, 15);
}

static inline lk_u8 lk_u8_shift_down(lk_u8 a, lk_u8 after) {
    const __m512i later = _mm512_alignr_epi32((__m512i)after, (__m512i)a, 4);
    return (lk_u8)_mm512_alignr_epi8(later, (__m512i)a, 1);
}

static inline lk_u16 lk_u16_min(lk_u16 a, lk_u16 b) {
    return (lk_u16)_mm512_min_epu16((__m512i)a, (__m512i)b);
}

static inline lk_u32 lk_u32_min(lk_u32 a, lk_u32 b) {
    return (lk_u32)_mm512_min_epu32((__m512i)a, (__m512i)b);
}

static inline lk_f64 lk_f64_min(lk_f64 a, lk_f64 b) {
    return _mm512_min_pd(a, b);
}

static inline bool lk_u8_any(lk_u8 a) {
    return _mm512_test_epi32_mask((__m512i)a, (__m512i)a) != 0;
}

static inline lk_u16 lk_u16_distance(lk_u16 a, lk_u16 b) {
    return (lk_u16)_mm512_abs_epi16((__m512i)(a - b));
}

static inline lk_u32 lk_u32_distance(lk_u32 a, lk_u32 b) {
    return (lk_u32)_mm512_abs_epi32((__m512i)(a - b));
}

static inline uint16_t lk_u16_lowest(lk_u16 a) {
    const __m256i half = _mm256_min_epu16(_mm512_castsi512_si256((__m512i)a),
                                          _mm512_extracti64x4_epi64((__m512i)a, 1));
    const __m128i quarter =
        _mm_min_epu16(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
    return (uint16_t)_mm_cvtsi128_si32(_mm_minpos_epu16(quarter));
}

static inline uint32_t lk_u32_lowest(lk_u32 a) {
    return _mm512_reduce_min_epu32((__m512i)a);
}

static inline uint64_t lk_u16_below(lk_u16 a, lk_u16 b, lk_u16 bound) {
    return _mm512_cmplt_epu16_mask((__m512i)a, (__m512i)bound) |
           (uint64_t)_mm512_cmplt_epu16_mask((__m512i)b, (__m512i)bound) << 32;
}

static inline uint64_t lk_u32_below(lk_u32 a, lk_u32 b, lk_u32 bound) {
    return _mm512_cmplt_epu32_mask((__m512i)a, (__m512i)bound) |
           (uint64_t)_mm512_cmplt_epu32_mask((__m512i)b, (__m512i)bound) << 16;
}

static inline uint64_t lk_f32_within(lk_f32 a, lk_f32 b, float range) {
    return _mm512_cmp_ps_mask(_mm512_abs_ps(a - b), _mm512_set1_ps(range), _CMP_LE_OQ);
}

static inline lk_s8 lk_s8_distance(lk_s8 a, lk_s8 b) {
    return (lk_s8)_mm512_abs_epi8((__m512i)(a - b));
}

static inline lk_u16 lk_s8_widen(lk_s8 a, int half) {
    return (lk_u16)_mm512_cvtepi8_epi16(half ? _mm512_extracti64x4_epi64((__m512i)a, 1)
                                             : _mm512_castsi512_si256((__m512i)a));
}

static inline lk_u8 lk_u8_clamp(lk_u8 a, lk_u8 low, lk_u8 high) {
    return (lk_u8)_mm512_min_epu8(_mm512_max_epu8((__m512i)a, (__m512i)low), (__m512i)high);
}

static inline lk_s16 lk_s16_load_u8(const void *from) {
    return (lk_s16)_mm512_cvtepu8_epi16(_mm256_loadu_si256(from));
}

static inline lk_s32 lk_s32_load_u8(const void *from) {
    return (lk_s32)_mm512_cvtepu8_epi32(_mm_loadu_si128(from));
}

static inline lk_s32 lk_s32_load_u16(const void *from) {
    return (lk_s32)_mm512_cvtepu16_epi32(_mm256_loadu_si256(from));
}

static inline lk_u8 lk_u8_load_blocks(const uint8_t *from, int64_t step) {
    __m512i all = _mm512_castsi128_si512(_mm_loadu_si128((const __m128i *)(from)));
    all = _mm512_inserti32x4(all, _mm_loadu_si128((const __m128i *)(from + step)), 1);
    all = _mm512_inserti32x4(all, _mm_loadu_si128((const __m128i *)(from + 2 * step)), 2);
    return (lk_u8)_mm512_inserti32x4(all, _mm_loadu_si128((const __m128i *)(from + 3 * step)), 3);
}

static inline lk_u8 lk_u8_lookup(lk_u8 a, lk_u8 indices) {
    return (lk_u8)_mm512_shuffle_epi8((__m512i)a, (__m512i)indices);
}

static inline lk_s32 lk_s16_dot(lk_s16 a, lk_s16 b) {
    return (lk_s32)_mm512_madd_epi16((__m512i)a, (__m512i)b);
}

static inline lk_s16 lk_s16_abs(lk_s16 a) {
    return (lk_s16)_mm512_abs_epi16((__m512i)a);
}

static inline lk_s32 lk_s16_squares(lk_s16 a, lk_s16 b, int half) {
    const __m512i pairs = half ? _mm512_unpackhi_epi16((__m512i)a, (__m512i)b)
                               : _mm512_unpacklo_epi16((__m512i)a, (__m512i)b);
    return (lk_s32)_mm512_madd_epi16(pairs, pairs);
}

static inline lk_s16 lk_s32_join(lk_s32 a, lk_s32 b) {
    return (lk_s16)_mm512_packs_epi32((__m512i)a, (__m512i)b);
}

static inline lk_u8 lk_s16_saturate(lk_s16 a, lk_s16 b) {
    const __m512i bytes = _mm512_packus_epi16((__m512i)a, (__m512i)b);
    return (lk_u8)_mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), bytes);
}

static inline lk_f32 lk_f32_root(lk_f32 a) {
    return _mm512_sqrt_ps(a);
}

#define LK_HAS_ROUGH_ROOT 1
static inline lk_f32 lk_f32_rough_root(lk_f32 a) {
    return a * (lk_f32)_mm512_rsqrt14_ps(a + 0x1p-100F);
}

static inline lk_s32 lk_f32_round(lk_f32 a) {
    return (lk_s32)_mm512_cvtps_epi32(a);
}

static inline lk_f32 lk_f32_fuse(lk_f32 a, lk_f32 b, lk_f32 c) {
    return _mm512_fmadd_ps(a, b, c);
}

static inline lk_f64 lk_f64_fuse(lk_f64 a, lk_f64 b, lk_f64 c) {
    return _mm512_fmadd_pd(a, b, c);
}

static inline lk_f32 lk_f32_fuse_off(lk_f32 a, lk_f32 b, lk_f32 c) {
    return _mm512_fnmadd_ps(a, b, c);
}

static inline lk_f32 lk_f32_mingle(lk_f32 a, lk_f32 b, int half) {
    return half ? _mm512_unpackhi_ps(a, b) : _mm512_unpacklo_ps(a, b);
}

static inline lk_f32 lk_f32_zip(lk_f32 a, lk_f32 b, int half) {
    const lk_s32 lanes = {0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
    return _mm512_permutex2var_ps(a, (__m512i)(lanes + 8 * half), b);
}

static inline lk_f32 lk_f32_unzip(lk_f32 a, lk_f32 b, int odd) {
    const lk_s32 lanes = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    return _mm512_permutex2var_ps(a, (__m512i)(lanes + odd), b);
}

static inline void lk_f32_store_some(float *to, lk_f32 a, int count) {
    _mm512_mask_storeu_ps(to, (__mmask16)((1U << count) - 1), a);
}

static inline void lk_u8_stream(void *to, lk_u8 a) {
    _mm512_stream_si512(to, (__m512i)a);
}

static inline void lk_stream_fence(void) {
    _mm_sfence();
}
