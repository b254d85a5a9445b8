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
    sample *changes; /* a ring for each pass */
    lane *running;   /* [slot], carried from batch to batch */
    lane *costs;     /* [pixel][slot] */
    vector *lowest;  /* [pass][pixel of the batch]: the lowest cost in each lane */

} tile_sums;

/* What one pass over a batch needs: `packets` packets of each column, from one slot on. The planes
 * are indexed by the column, and the ring by the column modulo RING. */
typedef struct sum_pass {
    int packets;
    bool filling;
    const sample *left_in, *right_in, *left_out, *right_out;
    sample *ring;
} sum_pass;

LK_INLINE void column_change(const tile_sums *t, const sum_pass *p, int64_t column,
                             packet *change) {
    const packet entering = splat_packet(p->left_in[column]);
    const packet leaving = splat_packet(p->left_out[column]);
#pragma GCC unroll 8
    for (int i = 0; i < p->packets; i++) {
        const int64_t at = column + i * PACKET_LANES;
        change[i] = PACKET(distance)(entering, load_packet(p->right_in + at));
        if (!p->filling)
            change[i] -= PACKET(distance)(leaving, load_packet(p->right_out + at));
    }
    for (int row = 1; p->filling && row < t->filling; row++) {
        const int64_t at = column + row * t->pitch;
#pragma GCC unroll 8
        for (int i = 0; i < p->packets; i++)
            change[i] += PACKET(distance)(splat_packet(p->left_in[at]),
                                          load_packet(p->right_in + at + i * PACKET_LANES));
    }
}

LK_INLINE sample *remembered(const sum_pass *p, int64_t column) {
    return p->ring + (column & (RING - 1)) * p->packets * PACKET_LANES;
}

/* Starts the running sums with the columns that come before the first pixel's last. */
LK_INLINE void sum_lead(const tile_sums *t, const sum_pass *p, vector *running) {
#pragma GCC unroll 8
    for (int i = 0; i < p->packets; i++)
        store_packet(remembered(p, -1) + i * PACKET_LANES, splat_packet(0));
    for (int column = 0; column < t->window - 1; column++) {
        packet change[MOST_PACKETS];
        column_change(t, p, column, change);
#pragma GCC unroll 8
        for (int i = 0; i < p->packets; i++) {
            store_packet(remembered(p, column) + i * PACKET_LANES, change[i]);
#pragma GCC unroll 2
            for (int half = 0; half < HALVES; half++)
                running[i * HALVES + half] += widen(change[i], half);
        }
    }
}

/* One pass: updates the costs of a batch for `packets` packets from `slot` on. */
LK_INLINE void sum_batch(const tile_sums *t, bool filling, int first, int pixels, int64_t slot,
                         int packets) {
    const int64_t window = t->window;
    const int64_t slots = t->slots;
    const int64_t above = filling ? 0 : window * t->pitch;
    const sum_pass p = {packets,
                        filling,
                        t->left,
                        t->right + slot,
                        t->left - above,
                        t->right + slot - above,
                        t->changes + slot * RING};
    vector padding[HALVES];
    for (int half = 0; half < HALVES; half++)
        padding[half] = slot + packets * PACKET_LANES == slots ? t->padding[half] : splat(0);
    vector running[MOST_PACKETS * HALVES];
#pragma GCC unroll 8
    for (int v = 0; v < packets * HALVES; v++)
        running[v] = first ? load(t->running + slot + v * LANES) : splat(0);
    if (first == 0)
        sum_lead(t, &p, running);

    lane *costs = t->costs + first * slots + slot;
    vector *lowest = t->lowest + slot / PASS_SLOTS * BATCH;

    const int64_t end = first + pixels + window - 1;
    for (int64_t column = first + window - 1; column < end; column++, costs += slots) {
        const sample *dropped = remembered(&p, column - window);
        sample *added = remembered(&p, column);
        packet change[MOST_PACKETS];
        column_change(t, &p, column, change);
        vector least = splat(NO_COST);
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
            *lowest++ = least;
    }
#pragma GCC unroll 8
    for (int v = 0; v < packets * HALVES; v++)
        store(t->running + slot + v * LANES, running[v]);
}

/* Updates a batch's costs, in as many passes as the registers need. Each count of packets gets its
 * own copy of the loop, so that its sums do stay in them. */
static __attribute__((noinline)) void sum(const tile_sums *t, int first, int pixels) {
    for (int64_t slot = 0; slot < t->slots; slot += PASS_SLOTS) {
        const int64_t count = lk_min((t->slots - slot) / PACKET_LANES, MOST_PACKETS);
#pragma GCC unroll 8
        for (int packets = 1; packets <= MOST_PACKETS; packets++) {
            if (packets == count && t->filling)
                sum_batch(t, true, first, pixels, slot, packets);
            else if (packets == count)
                sum_batch(t, false, first, pixels, slot, packets);
        }
    }
}

#endif
