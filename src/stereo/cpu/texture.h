/* The CPU matcher's texture sums. Here a vector's lanes are neighbouring pixels. */
#ifndef LK_STEREO_CPU_TEXTURE_H
#define LK_STEREO_CPU_TEXTURE_H

#include "stereo/cpu/sums.h"

LK_INLINE packet texture_steps(const sample *samples) {
    return PACKET(distance)(load_packet(samples), load_packet(samples + 1));
}

/* Adds a row of the left plane to each column's sum, and takes off `leaving` unless it is null. */
static void step_texture(lane *sums, int64_t columns, const sample *entering,
                         const sample *leaving) {
    for (int64_t x = 0; x < columns; x += PACKET_LANES) {
        const packet change =
            // NOLINTNEXTLINE(*.NullPointerArithm): only `leaving` can be null
            texture_steps(entering + x) - (leaving ? texture_steps(leaving + x) : splat_packet(0));
        for (int half = 0; half < HALVES; half++)
            store(sums + x + half * LANES, load(sums + x + half * LANES) + widen(change, half));
    }
}

/* Sums each window of a batch. */
static void sum_texture(const lane *sums, int window, lane *texture) {
    vector totals[BATCH / LANES] = {{0}};
    for (int i = 0; i < window; i++)
#pragma GCC unroll 16
        for (int v = 0; v < BATCH / LANES; v++)
            totals[v] += load(sums + v * LANES + i);
    memcpy(texture, totals, sizeof totals);
}

#endif
