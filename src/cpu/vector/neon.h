/* The operations of cpu/vector.h in 64-bit NEON. */
#include <arm_neon.h>

static inline lk_u8 lk_u8_min(lk_u8 a, lk_u8 b) {
    return (lk_u8)vminq_u8((uint8x16_t)a, (uint8x16_t)b);
}

static inline lk_u8 lk_u8_add_capped(lk_u8 a, lk_u8 b) {
    return (lk_u8)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b);
}

static inline lk_u8 lk_u8_all_lowest(lk_u8 a) {
    return (lk_u8)vdupq_n_u8(vminvq_u8((uint8x16_t)a));
}

/* NEON has no instruction that gathers a bit from each lane, so the lanes' own bits are added. */
static inline uint64_t lk_u8_below(lk_u8 a, lk_u8 b, lk_u8 bound) {
    const lk_u8 bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const uint8x16_t twos =
        vpaddq_u8((uint8x16_t)((lk_u8)(a < bound) & bits), (uint8x16_t)((lk_u8)(b < bound) & bits));
    const uint8x16_t fours = vpaddq_u8(twos, twos);
    return ((lk_u32)vpaddq_u8(fours, fours))[0];
}

static inline lk_u8 lk_u8_mingle(lk_u8 a, lk_u8 b, int half) {
    return (lk_u8)(half ? vzip2q_u8((uint8x16_t)a, (uint8x16_t)b)
                        : vzip1q_u8((uint8x16_t)a, (uint8x16_t)b));
}

static inline lk_u8 lk_u8_shift_up(lk_u8 before, lk_u8 a) {
    return (lk_u8)vextq_u8((uint8x16_t)before, (uint8x16_t)a, 15);
}

static inline lk_u8 lk_u8_shift_down(lk_u8 a, lk_u8 after) {
    return (lk_u8)vextq_u8((uint8x16_t)a, (uint8x16_t)after, 1);
}

static inline lk_u16 lk_u16_min(lk_u16 a, lk_u16 b) {
    return (lk_u16)vminq_u16((uint16x8_t)a, (uint16x8_t)b);
}

static inline lk_u32 lk_u32_min(lk_u32 a, lk_u32 b) {
    return (lk_u32)vminq_u32((uint32x4_t)a, (uint32x4_t)b);
}

static inline lk_f64 lk_f64_min(lk_f64 a, lk_f64 b) {
    return (lk_f64)vminq_f64((float64x2_t)a, (float64x2_t)b);
}

static inline bool lk_u8_any(lk_u8 a) {
    return vmaxvq_u32((uint32x4_t)a) != 0;
}

static inline lk_u16 lk_u16_distance(lk_u16 a, lk_u16 b) {
    return (lk_u16)vabdq_u16((uint16x8_t)a, (uint16x8_t)b);
}

static inline lk_u32 lk_u32_distance(lk_u32 a, lk_u32 b) {
    return (lk_u32)vabdq_u32((uint32x4_t)a, (uint32x4_t)b);
}

static inline uint16_t lk_u16_lowest(lk_u16 a) {
    return vminvq_u16((uint16x8_t)a);
}

static inline uint32_t lk_u32_lowest(lk_u32 a) {
    return vminvq_u32((uint32x4_t)a);
}

static inline uint64_t lk_u16_below(lk_u16 a, lk_u16 b, lk_u16 bound) {
    const lk_u16 bits = {1, 2, 4, 8, 16, 32, 64, 128};
    return vaddvq_u16(
        (uint16x8_t)(((lk_u16)(a < bound) & bits) | ((lk_u16)(b < bound) & bits << 8)));
}

static inline uint64_t lk_u32_below(lk_u32 a, lk_u32 b, lk_u32 bound) {
    const lk_u32 bits = {1, 2, 4, 8};
    return vaddvq_u32(
        (uint32x4_t)(((lk_u32)(a < bound) & bits) | ((lk_u32)(b < bound) & bits << 4)));
}

static inline uint64_t lk_f32_within(lk_f32 a, lk_f32 b, float range) {
    const uint32x4_t bits = {1, 2, 4, 8};
    return vaddvq_u32(vcleq_f32(vabdq_f32((float32x4_t)a, (float32x4_t)b), vdupq_n_f32(range)) &
                      bits);
}

static inline lk_s8 lk_s8_distance(lk_s8 a, lk_s8 b) {
    return (lk_s8)vabdq_s8((int8x16_t)a, (int8x16_t)b);
}

static inline lk_u16 lk_s8_widen(lk_s8 a, int half) {
    return (lk_u16)(half ? vmovl_high_s8((int8x16_t)a) : vmovl_s8(vget_low_s8((int8x16_t)a)));
}

static inline lk_u8 lk_u8_clamp(lk_u8 a, lk_u8 low, lk_u8 high) {
    return (lk_u8)vminq_u8(vmaxq_u8((uint8x16_t)a, (uint8x16_t)low), (uint8x16_t)high);
}

static inline lk_s16 lk_s16_load_u8(const void *from) {
    return (lk_s16)vmovl_u8(vld1_u8(from));
}

static inline lk_s32 lk_s32_load_u8(const void *from) {
    uint32_t four;
    __builtin_memcpy(&four, from, sizeof four);
    return (lk_s32)vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(four))));
}

static inline lk_s32 lk_s32_load_u16(const void *from) {
    return (lk_s32)vmovl_u16(vld1_u16(from));
}

static inline lk_u8 lk_u8_load_blocks(const uint8_t *from, int64_t) {
    return (lk_u8)vld1q_u8(from);
}

static inline lk_u8 lk_u8_lookup(lk_u8 a, lk_u8 indices) {
    return (lk_u8)vqtbl1q_u8((uint8x16_t)a, (uint8x16_t)indices);
}

static inline lk_s32 lk_s16_dot(lk_s16 a, lk_s16 b) {
    return (lk_s32)vpaddq_s32(vmull_s16(vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b)),
                              vmull_high_s16((int16x8_t)a, (int16x8_t)b));
}

static inline lk_s16 lk_s16_abs(lk_s16 a) {
    return (lk_s16)vabsq_s16((int16x8_t)a);
}

static inline lk_s32 lk_s16_squares(lk_s16 a, lk_s16 b, int half) {
    const int16x4_t x = half ? vget_high_s16((int16x8_t)a) : vget_low_s16((int16x8_t)a);
    const int16x4_t y = half ? vget_high_s16((int16x8_t)b) : vget_low_s16((int16x8_t)b);
    return (lk_s32)vmlal_s16(vmull_s16(x, x), y, y);
}

static inline lk_s16 lk_s32_join(lk_s32 a, lk_s32 b) {
    return (lk_s16)vuzp1q_s16((int16x8_t)a, (int16x8_t)b);
}

static inline lk_u8 lk_s16_saturate(lk_s16 a, lk_s16 b) {
    return (lk_u8)vqmovun_high_s16(vqmovun_s16((int16x8_t)a), (int16x8_t)b);
}

static inline lk_f32 lk_f32_root(lk_f32 a) {
    return (lk_f32)vsqrtq_f32((float32x4_t)a);
}

static inline lk_s32 lk_f32_round(lk_f32 a) {
    return (lk_s32)vcvtnq_s32_f32((float32x4_t)a);
}

static inline lk_f32 lk_f32_fuse(lk_f32 a, lk_f32 b, lk_f32 c) {
    return vfmaq_f32(c, a, b);
}

static inline lk_f64 lk_f64_fuse(lk_f64 a, lk_f64 b, lk_f64 c) {
    return vfmaq_f64(c, a, b);
}

static inline lk_f32 lk_f32_fuse_off(lk_f32 a, lk_f32 b, lk_f32 c) {
    return vfmsq_f32(c, a, b);
}

static inline lk_f32 lk_f32_mingle(lk_f32 a, lk_f32 b, int half) {
    return half ? vzip2q_f32(a, b) : vzip1q_f32(a, b);
}

static inline lk_f32 lk_f32_zip(lk_f32 a, lk_f32 b, int half) {
    return lk_f32_mingle(a, b, half);
}

static inline lk_f32 lk_f32_unzip(lk_f32 a, lk_f32 b, int odd) {
    return odd ? vuzp2q_f32(a, b) : vuzp1q_f32(a, b);
}

static inline void lk_f32_store_some(float *to, lk_f32 a, int count) {
    for (int i = 0; i < 4; i++)
        if (i < count)
            to[i] = a[i];
}

/* Arm's cores notice a run of whole lines, and bypass their caches unasked. */
static inline void lk_u8_stream(void *to, lk_u8 a) {
    *(lk_u8 *)to = a;
}

static inline void lk_stream_fence(void) {
}
