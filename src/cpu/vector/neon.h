/* The operations of cpu/vector.h in 64-bit NEON. */
#include <arm_neon.h>

static inline lk_u16 lk_u16_min(lk_u16 a, lk_u16 b) {
    return (lk_u16)vminq_u16((uint16x8_t)a, (uint16x8_t)b);
}

static inline lk_u32 lk_u32_min(lk_u32 a, lk_u32 b) {
    return (lk_u32)vminq_u32((uint32x4_t)a, (uint32x4_t)b);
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

/* NEON has no instruction that gathers a bit from each lane, so the lanes' own bits are added. */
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
