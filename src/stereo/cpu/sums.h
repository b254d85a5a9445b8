/* The first half of the CPU matcher: moving a tile's costs down a row.
 *
 * A vector's lanes are candidates of one pixel. They lie in falling order of disparity, as the
 * right plane does, so that they are a single load; a candidate's place in that order is its slot.
 * Each column changes by the differences of the row that enters the window, less those of the row
 * that leaves, and a running sum of those changes, in registers, is added to the costs. So the work
 * does not depend on the window's size. Loads and stores bound it, which is why it stays in bytes
 * for as long as it can. */
#ifndef LK_STEREO_CPU_SUMS_H
#define LK_STEREO_CPU_SUMS_H

#include "stereo/cpu/lanes.h"

enum {
    BATCH = 64, /* pixels that are summed and then picked, in the first-level cache */
    MOST_PACKETS = 8 / HALVES,      /* whose running sums fit in registers beside their operands */
    RING = LK_STEREO_MAX_WINDOW + 1 /* columns whose changes are remembered */
};

typedef struct tile_sums {
    int64_t slots; /* the disparities, rounded up to whole packets */
    int64_t pitch;
    int window;
    vector padding[HALVES]; /* NO_COST in the last packet's spare lanes, 0 in the others */
    /* The entering row of each plane, from the tile's first column. */
    const sample *left;
    const sample *right;
    int filling;     /* this many rows from there on enter, and none leaves; 0 for a step down */
    sample *changes; /* [column % RING][slot] */
    lane *running;   /* [slot], carried from batch to batch */
    lane *costs;     /* [pixel][slot] */
} tile_sums;

/* How `packets` packets of a column change, from `slot` on. */
LK_INLINE void column_change(const tile_sums *t, bool filling, int64_t column, int64_t slot,
                             int packets, packet *change) {
    const sample *left = t->left + column;
    const sample *right = t->right + column + slot;
    const int64_t above = -t->window * t->pitch;
    const packet entering = splat_packet(*left);
#pragma GCC unroll 8
    for (int i = 0; i < packets; i++) {
        change[i] = PACKET(distance)(entering, load_packet(right + i * PACKET_LANES));
        if (!filling)
            change[i] -= PACKET(distance)(splat_packet(left[above]),
                                          load_packet(right + above + i * PACKET_LANES));
    }
    for (int64_t row = t->pitch; filling && row < t->filling * t->pitch; row += t->pitch)
#pragma GCC unroll 8
        for (int i = 0; i < packets; i++)
            change[i] += PACKET(distance)(splat_packet(left[row]),
                                          load_packet(right + row + i * PACKET_LANES));
}

LK_INLINE sample *remembered(const tile_sums *t, int64_t column, int64_t slot) {
    return t->changes + (column & (RING - 1)) * t->slots + slot;
}

/* Starts the running sums with the columns that come before the first pixel's last. */
LK_INLINE void sum_lead(const tile_sums *t, bool filling, int64_t slot, int packets,
                        vector *running) {
#pragma GCC unroll 8
    for (int i = 0; i < packets; i++)
        store_packet(remembered(t, -1, slot) + i * PACKET_LANES, splat_packet(0));
    for (int column = 0; column < t->window - 1; column++) {
        packet change[MOST_PACKETS];
        column_change(t, filling, column, slot, packets, change);
#pragma GCC unroll 8
        for (int v = 0; v < packets * HALVES; v++) {
            if (v % HALVES == 0)
                store_packet(remembered(t, column, slot) + v * LANES, change[v / HALVES]);
            running[v] += widen(change[v / HALVES], v % HALVES);
        }
    }
}

/* Updates the costs of a batch, for `packets` packets from `slot` on, and folds them into each
 * pixel's `lowest`. */
LK_INLINE void sum_batch(const tile_sums *t, bool filling, int first, int pixels, int64_t slot,
                         int packets, vector *lowest) {
    const int vectors = packets * HALVES;
    vector padding[HALVES];
    for (int half = 0; half < HALVES; half++)
        padding[half] = slot + packets * PACKET_LANES == t->slots ? t->padding[half] : splat(0);
    vector running[MOST_PACKETS * HALVES];
#pragma GCC unroll 8
    for (int v = 0; v < vectors; v++)
        running[v] = first ? load(t->running + slot + v * LANES) : splat(0);
    if (first == 0)
        sum_lead(t, filling, slot, packets, running);

    lane *costs = t->costs + first * t->slots + slot;
    for (int64_t x = first; x < first + pixels; x++, costs += t->slots) {
        const sample *dropped = remembered(t, x - 1, slot);
        sample *added = remembered(t, x + t->window - 1, slot);
        packet change[MOST_PACKETS];
        column_change(t, filling, x + t->window - 1, slot, packets, change);
        vector least = slot && !filling ? lowest[x - first] : splat(NO_COST);
#pragma GCC unroll 8
        for (int i = 0; i < packets; i++) {
            const packet net = change[i] - load_packet(dropped + i * PACKET_LANES);
            store_packet(added + i * PACKET_LANES, change[i]);
#pragma GCC unroll 2
            for (int half = 0; half < HALVES; half++) {
                const int v = i * HALVES + half;
                running[v] += widen(net, half);
                vector cost = load(costs + v * LANES) + running[v];
                if (i == packets - 1)
                    cost = pad(cost, padding[half]);
                store(costs + v * LANES, cost);
                least = VECTOR(min)(least, cost);
            }
        }
        if (!filling)
            lowest[x - first] = least;
    }
#pragma GCC unroll 8
    for (int v = 0; v < vectors; v++)
        store(t->running + slot + v * LANES, running[v]);
}

/* Updates a batch's costs, in as many passes as the registers need. Each count of packets gets its
 * own copy of the loop, so that its sums do stay in them. `lowest` is not used while filling. */
static __attribute__((noinline)) void sum(const tile_sums *sums, int first, int pixels,
                                          vector *lowest) {
    const tile_sums t = *sums; /* stores through `sample` could alias the original */
    for (int64_t slot = 0; slot < t.slots; slot += MOST_PACKETS * PACKET_LANES) {
        const int64_t count = lk_min((t.slots - slot) / PACKET_LANES, MOST_PACKETS);
#pragma GCC unroll 8
        for (int packets = 1; packets <= MOST_PACKETS; packets++) {
            if (packets == count && t.filling)
                sum_batch(&t, true, first, pixels, slot, packets, lowest);
            else if (packets == count)
                sum_batch(&t, false, first, pixels, slot, packets, lowest);
        }
    }
}

#endif
