/* The operations of cpu/vector.h in AVX2. */
#include <immintrin.h>

static inline lk_u8 lk_u8_min(lk_u8 a, lk_u8 b) {
    return (lk_u8)_mm256_min_epu8((__m256i)a, (__m256i)b);
}

static inline lk_u8 lk_u8_add_capped(lk_u8 a, lk_u8 b) {
    return (lk_u8)_mm256_adds_epu8((__m256i)a, (__m256i)b);
}

static inline lk_u8 lk_u8_all_lowest(lk_u8 a) {
    const __m128i half =
        _mm_min_epu8(_mm256_castsi256_si128((__m256i)a), _mm256_extracti128_si256((__m256i)a, 1));
    return (lk_u8)_mm256_broadcastb_epi8(
        _mm_minpos_epu16(_mm_min_epu8(half, _mm_srli_epi16(half, 8))));
}

static inline uint64_t lk_u8_below(lk_u8 a, lk_u8 b, lk_u8 bound) {
    return ~((uint32_t)_mm256_movemask_epi8((__m256i)(a >= bound)) |
             (uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)(b >= bound)) << 32);
}

static inline lk_u8 lk_u8_mingle(lk_u8 a, lk_u8 b, int half) {
    return (lk_u8)(half ? _mm256_unpackhi_epi8((__m256i)a, (__m256i)b)
                        : _mm256_unpacklo_epi8((__m256i)a, (__m256i)b));
}

static inline lk_u8 lk_u8_shift_up(lk_u8 before, lk_u8 a) {
    const __m256i between = _mm256_permute2x128_si256((__m256i)before, (__m256i)a, 0x21);
    return (lk_u8)_mm256_alignr_epi8((__m256i)a, between, 15);
}

static inline lk_u8 lk_u8_shift_down(lk_u8 a, lk_u8 after) {
    const __m256i between = _mm256_permute2x128_si256((__m256i)a, (__m256i)after, 0x21);
    return (lk_u8)_mm256_alignr_epi8(between, (__m256i)a, 1);
}

static inline lk_u16 lk_u16_min(lk_u16 a, lk_u16 b) {
    return (lk_u16)_mm256_min_epu16((__m256i)a, (__m256i)b);
}

static inline lk_u32 lk_u32_min(lk_u32 a, lk_u32 b) {
    return (lk_u32)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

static inline lk_f64 lk_f64_min(lk_f64 a, lk_f64 b) {
    return _mm256_min_pd(a, b);
}

static inline bool lk_u8_any(lk_u8 a) {
    return !_mm256_testz_si256((__m256i)a, (__m256i)a);
}

static inline lk_u16 lk_u16_distance(lk_u16 a, lk_u16 b) {
    return (lk_u16)_mm256_abs_epi16((__m256i)(a - b));
}

static inline lk_u32 lk_u32_distance(lk_u32 a, lk_u32 b) {
    return (lk_u32)_mm256_abs_epi32((__m256i)(a - b));
}

static inline uint16_t lk_u16_lowest(lk_u16 a) {
    const __m128i half =
        _mm_min_epu16(_mm256_castsi256_si128((__m256i)a), _mm256_extracti128_si256((__m256i)a, 1));
    return (uint16_t)_mm_cvtsi128_si32(_mm_minpos_epu16(half));
}

static inline uint32_t lk_u32_lowest(lk_u32 a) {
    a = lk_u32_min(a, (lk_u32)_mm256_permute2x128_si256((__m256i)a, (__m256i)a, 1));
    a = lk_u32_min(a, (lk_u32)_mm256_shuffle_epi32((__m256i)a, 0x4E));
    return lk_u32_min(a, (lk_u32)_mm256_shuffle_epi32((__m256i)a, 0xB1))[0];
}

static inline uint64_t lk_u16_below(lk_u16 a, lk_u16 b, lk_u16 bound) {
    /* Signed packing keeps a margin nonzero, and the addition carries that into its top bit. */
    const __m256i margins = _mm256_packs_epi16(_mm256_subs_epu16((__m256i)bound, (__m256i)a),
                                               _mm256_subs_epu16((__m256i)bound, (__m256i)b));
    const __m256i bytes = _mm256_adds_epu8(margins, _mm256_set1_epi8(0x7F));
    /* Packing works on each 128-bit half, so the middle quarters come out swapped. */
    return (uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(bytes, 0xD8));
}

static inline uint64_t lk_u32_below(lk_u32 a, lk_u32 b, lk_u32 bound) {
    return (uint32_t)(_mm256_movemask_ps((__m256)_mm256_cmpgt_epi32((__m256i)bound, (__m256i)a)) |
                      _mm256_movemask_ps((__m256)_mm256_cmpgt_epi32((__m256i)bound, (__m256i)b))
                          << 8);
}

static inline uint64_t lk_f32_within(lk_f32 a, lk_f32 b, float range) {
    const __m256 distance = _mm256_andnot_ps(_mm256_set1_ps(-0.0F), a - b);
    return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(distance, _mm256_set1_ps(range), _CMP_LE_OQ));
}

static inline lk_s8 lk_s8_distance(lk_s8 a, lk_s8 b) {
    return (lk_s8)_mm256_abs_epi8((__m256i)(a - b));
}

static inline lk_u16 lk_s8_widen(lk_s8 a, int half) {
    return (lk_u16)_mm256_cvtepi8_epi16(half ? _mm256_extracti128_si256((__m256i)a, 1)
                                             : _mm256_castsi256_si128((__m256i)a));
}

static inline lk_u8 lk_u8_clamp(lk_u8 a, lk_u8 low, lk_u8 high) {
    return (lk_u8)_mm256_min_epu8(_mm256_max_epu8((__m256i)a, (__m256i)low), (__m256i)high);
}

static inline lk_s16 lk_s16_load_u8(const void *from) {
    return (lk_s16)_mm256_cvtepu8_epi16(_mm_loadu_si128(from));
}

static inline lk_s32 lk_s32_load_u8(const void *from) {
    return (lk_s32)_mm256_cvtepu8_epi32(_mm_loadu_si64(from));
}

static inline lk_s32 lk_s32_load_u16(const void *from) {
    return (lk_s32)_mm256_cvtepu16_epi32(_mm_loadu_si128(from));
}

static inline lk_u8 lk_u8_load_blocks(const uint8_t *from, int64_t step) {
    return (lk_u8)_mm256_set_m128i(_mm_loadu_si128((const __m128i *)(from + step)),
                                   _mm_loadu_si128((const __m128i *)(from)));
}

static inline lk_u8 lk_u8_lookup(lk_u8 a, lk_u8 indices) {
    return (lk_u8)_mm256_shuffle_epi8((__m256i)a, (__m256i)indices);
}

static inline lk_s32 lk_s16_dot(lk_s16 a, lk_s16 b) {
    return (lk_s32)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

static inline lk_s16 lk_s16_abs(lk_s16 a) {
    return (lk_s16)_mm256_abs_epi16((__m256i)a);
}

static inline lk_s32 lk_s16_squares(lk_s16 a, lk_s16 b, int half) {
    const __m256i pairs = half ? _mm256_unpackhi_epi16((__m256i)a, (__m256i)b)
                               : _mm256_unpacklo_epi16((__m256i)a, (__m256i)b);
    return (lk_s32)_mm256_madd_epi16(pairs, pairs);
}

static inline lk_s16 lk_s32_join(lk_s32 a, lk_s32 b) {
    return (lk_s16)_mm256_packs_epi32((__m256i)a, (__m256i)b);
}

static inline lk_u8 lk_s16_saturate(lk_s16 a, lk_s16 b) {
    const __m256i bytes = _mm256_packus_epi16((__m256i)a, (__m256i)b);
    return (lk_u8)_mm256_permute4x64_epi64(bytes, 0xD8);
}

static inline lk_f32 lk_f32_root(lk_f32 a) {
    return _mm256_sqrt_ps(a);
}

static inline lk_s32 lk_f32_round(lk_f32 a) {
    return (lk_s32)_mm256_cvtps_epi32(a);
}

static inline lk_f32 lk_f32_fuse(lk_f32 a, lk_f32 b, lk_f32 c) {
    return _mm256_fmadd_ps(a, b, c);
}

static inline lk_f64 lk_f64_fuse(lk_f64 a, lk_f64 b, lk_f64 c) {
    return _mm256_fmadd_pd(a, b, c);
}

static inline lk_f32 lk_f32_fuse_off(lk_f32 a, lk_f32 b, lk_f32 c) {
    return _mm256_fnmadd_ps(a, b, c);
}

static inline lk_f32 lk_f32_mingle(lk_f32 a, lk_f32 b, int half) {
    return half ? _mm256_unpackhi_ps(a, b) : _mm256_unpacklo_ps(a, b);
}

static inline lk_f32 lk_f32_zip(lk_f32 a, lk_f32 b, int half) {
    const __m256 low = lk_f32_mingle(a, b, 0), high = lk_f32_mingle(a, b, 1);
    return half ? _mm256_permute2f128_ps(low, high, 0x31) : _mm256_permute2f128_ps(low, high, 0x20);
}

static inline lk_f32 lk_f32_unzip(lk_f32 a, lk_f32 b, int odd) {
    const __m256 pairs = odd ? _mm256_shuffle_ps(a, b, 0xDD) : _mm256_shuffle_ps(a, b, 0x88);
    return (lk_f32)_mm256_permute4x64_pd((__m256d)pairs, 0xD8);
}

static inline void lk_f32_store_some(float *to, lk_f32 a, int count) {
    _mm256_maskstore_ps(to, (__m256i)((lk_s32){0, 1, 2, 3, 4, 5, 6, 7} < count), a);
}

static inline void lk_u8_stream(void *to, lk_u8 a) {
    _mm256_stream_si256(to, (__m256i)a);
}

static inline void lk_stream_fence(void) {
    _mm_sfence();
}
