/* The types of the CPU matchers: SAD's, which is compiled once for each lk_stereo_size, and SGM's.
 *
 * A `vector` holds costs. A `packet` holds samples or their differences, and is as large, so where
 * samples are bytes it widens to two vectors. */
#ifndef LK_STEREO_CPU_LANES_H
#define LK_STEREO_CPU_LANES_H

#include "cpu/vector.h"
#include "stereo/cpu/kernels.h"

#if defined(STEREO_BYTES)
typedef uint8_t sample;
typedef lk_u8 packet;
#define PACKET(operation) lk_u8_##operation
#elif defined(STEREO_SMALL)
typedef int8_t sample;
typedef lk_s8 packet;
#define PACKET(operation) lk_s8_##operation
#define STEREO_MATCHER LK_ISA_SYMBOL(lk_stereo_small)
#elif defined(STEREO_NARROW)
typedef uint16_t sample;
typedef lk_u16 packet;
#define PACKET(operation) lk_u16_##operation
#define STEREO_MATCHER LK_ISA_SYMBOL(lk_stereo_narrow)
#else
typedef uint32_t sample;
typedef lk_u32 packet;
#define PACKET(operation) lk_u32_##operation
#define STEREO_MATCHER LK_ISA_SYMBOL(lk_stereo_wide)
#endif

#if defined(STEREO_BYTES)
typedef uint8_t lane;
typedef lk_u8 vector;
#define VECTOR(operation) lk_u8_##operation
#define NO_COST 0xFFU
#elif defined(STEREO_SMALL) || defined(STEREO_NARROW)
typedef uint16_t lane;
typedef lk_u16 vector;
#define VECTOR(operation) lk_u16_##operation
#define NO_COST 0xFFFFU
#else
typedef uint32_t lane;
typedef lk_u32 vector;
#define VECTOR(operation) lk_u32_##operation
#define NO_COST 0x7FFFFFFU /* above twice any cost */
#endif

#define LANES ((int64_t)(LK_VECTOR_BYTES / sizeof(lane)))
#define PACKET_LANES ((int64_t)(LK_VECTOR_BYTES / sizeof(sample)))
#define HALVES ((int)(PACKET_LANES / LANES))

enum {
    BATCH = 64,                /* pixels that are decided together */
    MOST_PACKETS = 8 / HALVES, /* whose running sums fit in registers beside their operands */
    /* Costs are made in passes over this many slots. SGM's all come in one. */
    PASS_SLOTS = sizeof(lane) == 1 ? LK_STEREO_MAX_DISPARITIES : MOST_PACKETS * PACKET_LANES
};

LK_INLINE vector load(const lane *from) {
    return *(const VECTOR(unaligned) *)from;
}

LK_INLINE void store(lane *to, vector value) {
    *(VECTOR(unaligned) *)to = value;
}

LK_INLINE vector splat(lane value) {
    return (vector){0} + value;
}

/* The lowest lane of each vector. */
LK_INLINE void find_lowest(const vector *from, int count, lane *lowest) {
    int i = 0;
#ifdef STEREO_BYTES
    for (; i + 16 <= count; i += 16)
        lk_u8_lowest_of_16(from + i, lowest + i);
#endif
    for (; i < count; i++)
        lowest[i] = VECTOR(lowest)(from[i]);
}

/* Sets to NO_COST the lanes where `padding` is. */
LK_INLINE vector pad(vector costs, vector padding) {
    return (costs & NO_COST) | padding;
}

LK_INLINE packet load_packet(const sample *from) {
    return *(const PACKET(unaligned) *)from;
}

LK_INLINE void store_packet(sample *to, packet value) {
    *(PACKET(unaligned) *)to = value;
}

LK_INLINE packet splat_packet(sample value) {
    return (packet){0} + value;
}

LK_INLINE vector widen(packet value, [[maybe_unused]] int half) {
#ifdef STEREO_SMALL
    return lk_s8_widen(value, half);
#else
    return value;
#endif
}

#endif
