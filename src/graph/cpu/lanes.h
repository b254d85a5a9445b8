/* A vector of lengths, which without an instruction set has one lane. Lengths are not negative, so
 * floats are in the same order as their bits. */
#ifndef LK_GRAPH_CPU_LANES_H
#define LK_GRAPH_CPU_LANES_H

#ifdef GRAPH_PLAIN
typedef path_length lanes;
constexpr int LANES = 1;
#define lanes_min shorter
#define lanes_lowest(a) (a)
#define lanes_changed(now, old) ((now) != (old) ? (now) : FAR)
#define lanes_differ(a, b) ((a) != (b))
#else
#include "cpu/vector.h"

typedef path_length lanes __attribute__((vector_size(LK_VECTOR_BYTES)));
constexpr int LANES = LK_VECTOR_BYTES / sizeof(path_length);

LK_INLINE lanes lanes_min(lanes a, lanes b) {
#if defined(GRAPH_I16)
    return lk_u16_min(a, b);
#elif defined(GRAPH_F64)
    return lk_f64_min(a, b);
#else
    return (lanes)lk_u32_min((lk_u32)a, (lk_u32)b);
#endif
}

LK_INLINE path_length lanes_lowest(lanes a) {
#if defined(GRAPH_I16)
    return lk_u16_lowest(a);
#elif defined(GRAPH_I32)
    return lk_u32_lowest(a);
#elif defined(GRAPH_F32)
    return lk_float_from_bits(lk_u32_lowest((lk_u32)a));
#else
    path_length lowest = a[0];
    for (int lane = 1; lane < LANES; lane++)
        lowest = shorter(lowest, a[lane]);
    return lowest;
#endif
}

/* The lanes that differ from the old ones, and FAR in the others. */
LK_INLINE lanes lanes_changed(lanes now, lanes old) {
    const lk_u32 same = (lk_u32)(now == old);
    return (lanes)(((lk_u32)now & ~same) | ((lk_u32)((lanes){0} + (path_length)FAR) & same));
}

LK_INLINE bool lanes_differ(lanes a, lanes b) {
    return lk_u8_any((lk_u8)a ^ (lk_u8)b);
}
#endif

#endif
