/* The operations of cpu/vector.h in SSE4.2. */
#include <nmmintrin.h>

static inline lk_u8 lk_u8_min(lk_u8 a, lk_u8 b) {
    return (lk_u8)_mm_min_epu8((__m128i)a, (__m128i)b);
}

static inline lk_u8 lk_u8_add_capped(lk_u8 a, lk_u8 b) {
    return (lk_u8)_mm_adds_epu8((__m128i)a, (__m128i)b);
}

static inline lk_u8 lk_u8_all_lowest(lk_u8 a) {
    return (lk_u8)_mm_shuffle_epi8(
        _mm_minpos_epu16(_mm_min_epu8((__m128i)a, _mm_srli_epi16((__m128i)a, 8))),
        _mm_setzero_si128());
}

static inline uint64_t lk_u8_below(lk_u8 a, lk_u8 b, lk_u8 bound) {
    return ~((uint32_t)_mm_movemask_epi8((__m128i)(a >= bound)) |
             (uint32_t)_mm_movemask_epi8((__m128i)(b >= bound)) << 16);
}

static inline lk_u8 lk_u8_mingle(lk_u8 a, lk_u8 b, int half) {
    return (lk_u8)(half ? _mm_unpackhi_epi8((__m128i)a, (__m128i)b)
                        : _mm_unpacklo_epi8((__m128i)a, (__m128i)b));
}

static inline lk_u8 lk_u8_shift_up(lk_u8 before, lk_u8 a) {
    return (lk_u8)_mm_alignr_epi8((__m128i)a, (__m128i)before, 15);
}

static inline lk_u8 lk_u8_shift_down(lk_u8 a, lk_u8 after) {
    return (lk_u8)_mm_alignr_epi8((__m128i)after, (__m128i)a, 1);
}

static inline lk_u16 lk_u16_min(lk_u16 a, lk_u16 b) {
    return (lk_u16)_mm_min_epu16((__m128i)a, (__m128i)b);
}

static inline lk_u32 lk_u32_min(lk_u32 a, lk_u32 b) {
    return (lk_u32)_mm_min_epu32((__m128i)a, (__m128i)b);
}

static inline lk_f64 lk_f64_min(lk_f64 a, lk_f64 b) {
    return _mm_min_pd(a, b);
}

static inline bool lk_u8_any(lk_u8 a) {
    return !_mm_testz_si128((__m128i)a, (__m128i)a);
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

static inline lk_s16 lk_s16_load_u8(const void *from) {
    return (lk_s16)_mm_cvtepu8_epi16(_mm_loadu_si64(from));
}

static inline lk_s32 lk_s32_load_u8(const void *from) {
    return (lk_s32)_mm_cvtepu8_epi32(_mm_loadu_si32(from));
}

static inline lk_s32 lk_s32_load_u16(const void *from) {
    return (lk_s32)_mm_cvtepu16_epi32(_mm_loadu_si64(from));
}

static inline lk_u8 lk_u8_load_blocks(const uint8_t *from, int64_t) {
    return (lk_u8)_mm_loadu_si128((const __m128i *)(from));
}

static inline lk_u8 lk_u8_lookup(lk_u8 a, lk_u8 indices) {
    return (lk_u8)_mm_shuffle_epi8((__m128i)a, (__m128i)indices);
}

static inline lk_s32 lk_s16_dot(lk_s16 a, lk_s16 b) {
    return (lk_s32)_mm_madd_epi16((__m128i)a, (__m128i)b);
}

static inline lk_s16 lk_s16_abs(lk_s16 a) {
    return (lk_s16)_mm_abs_epi16((__m128i)a);
}

static inline lk_s32 lk_s16_squares(lk_s16 a, lk_s16 b, int half) {
    const __m128i pairs = half ? _mm_unpackhi_epi16((__m128i)a, (__m128i)b)
                               : _mm_unpacklo_epi16((__m128i)a, (__m128i)b);
    return (lk_s32)_mm_madd_epi16(pairs, pairs);
}

static inline lk_s16 lk_s32_join(lk_s32 a, lk_s32 b) {
    return (lk_s16)_mm_packs_epi32((__m128i)a, (__m128i)b);
}

static inline lk_u8 lk_s16_saturate(lk_s16 a, lk_s16 b) {
    return (lk_u8)_mm_packus_epi16((__m128i)a, (__m128i)b);
}

static inline lk_f32 lk_f32_root(lk_f32 a) {
    return _mm_sqrt_ps(a);
}

static inline lk_s32 lk_f32_round(lk_f32 a) {
    return (lk_s32)_mm_cvtps_epi32(a);
}

static inline lk_f32 lk_f32_fuse(lk_f32 a, lk_f32 b, lk_f32 c) {
    return a * b + c;
}

static inline lk_f64 lk_f64_fuse(lk_f64 a, lk_f64 b, lk_f64 c) {
    return a * b + c;
}

static inline lk_f32 lk_f32_fuse_off(lk_f32 a, lk_f32 b, lk_f32 c) {
    return c - a * b;
}

static inline lk_f32 lk_f32_mingle(lk_f32 a, lk_f32 b, int half) {
    return half ? _mm_unpackhi_ps(a, b) : _mm_unpacklo_ps(a, b);
}

static inline lk_f32 lk_f32_zip(lk_f32 a, lk_f32 b, int half) {
    return lk_f32_mingle(a, b, half);
}

static inline lk_f32 lk_f32_unzip(lk_f32 a, lk_f32 b, int odd) {
    return odd ? _mm_shuffle_ps(a, b, 0xDD) : _mm_shuffle_ps(a, b, 0x88);
}

static inline void lk_f32_store_some(float *to, lk_f32 a, int count) {
    for (int i = 0; i < 4; i++)
        if (i < count)
            to[i] = a[i];
}

static inline void lk_u8_stream(void *to, lk_u8 a) {
    _mm_stream_si128(to, (__m128i)a);
}

static inline void lk_stream_fence(void) {
    _mm_sfence();
}
