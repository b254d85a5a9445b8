/* The CPU matcher's search of one row of a tile.
 *
 * A vector's lanes are candidates of one pixel. They lie in falling order of disparity, as the
 * right plane does, so that they are a single load; a candidate's place in that order is its slot.
 * Two running sums make a cost independent of the window's size: each column's sum moves down a
 * row, and the window's sum, in registers, moves along a column. Loads bound it, so the tile is as
 * wide as keeps its column sums in the cache. */
#ifndef LK_STEREO_CPU_SEARCH_H
#define LK_STEREO_CPU_SEARCH_H

#include "stereo/cpu/lanes.h"

enum {
    BATCH = 32,    /* pixels whose costs are held at once, between summing them and picking */
    MOST_SUMS = 8, /* vectors of running sums that fit in registers beside their operands */
    NEAR = 4       /* costs kept about a pixel's winner */
};

/* Rows of the planes, from the tile's first column. */
typedef struct plane_rows {
    const lane *left;
    const lane *right;
} plane_rows;

typedef struct search {
    int64_t slots; /* the disparities, rounded up to whole vectors */
    int window;
    vector padding; /* NO_COST in the last vector's spare lanes, 0 in the others */
    plane_rows entering;
    plane_rows leaving;
    lane *columns; /* [column][slot], after a column of zeros */
    lane *costs;   /* [pixel of the batch][slot], after the costs of the pixel before it */
} search;

/* What picking finds, for each pixel of a batch. */
typedef struct picks {
    vector lowest_lanes[BATCH];
    lane lowest[BATCH];
    lane limit[BATCH];      /* a rival at or under this makes the pixel ambiguous */
    int count[BATCH];       /* of slots within the limit */
    int last[BATCH];        /* the highest of them */
    lane near[BATCH][NEAR]; /* the costs from slot last - 2 to last + 1 */
} picks;

/* Moves the column sums at `sums` down a row, and returns them. */
LK_INLINE vector step_down(lane *sums, vector left_in, const lane *right_in, vector left_out,
                           const lane *right_out) {
    const vector column = load(sums) + VECTOR(distance)(left_in, load(right_in)) -
                          VECTOR(distance)(left_out, load(right_out));
    store(sums, column);
    return column;
}

/* Brings in the columns that come before the first pixel's last, for `vectors` from `slot` on. */
LK_INLINE void sum_lead(const search *s, int64_t slot, int vectors) {
    vector sums[MOST_SUMS] = {{0}};
    for (int x = 0; x < s->window - 1; x++) {
        lane *column = s->columns + (x + 1) * s->slots + slot;
        const vector left_in = splat(s->entering.left[x]);
        const vector left_out = splat(s->leaving.left[x]);
#pragma GCC unroll 8
        for (int v = 0; v < vectors; v++)
            sums[v] +=
                step_down(column + v * LANES, left_in, s->entering.right + x + slot + v * LANES,
                          left_out, s->leaving.right + x + slot + v * LANES);
    }
#pragma GCC unroll 8
    for (int v = 0; v < vectors; v++)
        store(s->costs + BATCH * s->slots + slot + v * LANES, sums[v]);
}

/* The costs of the batch from pixel `first`, which go on from the last ones of the batch before. */
LK_INLINE void sum_costs(const search *s, int first, int pixels, int64_t slot, int vectors,
                         picks *p) {
    const int64_t slots = s->slots;
    const vector padding = slot + vectors * LANES == slots ? s->padding : splat(0);
    const int64_t start = first + s->window - 1;
    const lane *left_in = s->entering.left + start;
    const lane *left_out = s->leaving.left + start;
    const lane *right_in = s->entering.right + start + slot;
    const lane *right_out = s->leaving.right + start + slot;
    const lane *dropped = s->columns + first * slots + slot;
    lane *column = s->columns + (start + 1) * slots + slot;
    lane *costs = s->costs + slot;

    vector sums[MOST_SUMS];
#pragma GCC unroll 8
    for (int v = 0; v < vectors; v++)
        sums[v] = load(costs + BATCH * slots + v * LANES);
    for (int x = 0; x < pixels; x++, dropped += slots, column += slots) {
        const vector in = splat(left_in[x]);
        const vector out = splat(left_out[x]);
        vector lowest = slot ? p->lowest_lanes[x] : splat(NO_COST);
        costs += slots;
#pragma GCC unroll 8
        for (int v = 0; v < vectors; v++) {
            const int64_t at = v * LANES;
            sums[v] += step_down(column + at, in, right_in + x + at, out, right_out + x + at) -
                       load(dropped + at);
            const vector cost = v == vectors - 1 ? sums[v] | padding : sums[v];
            store(costs + at, cost);
            lowest = VECTOR(min)(lowest, cost);
        }
        p->lowest_lanes[x] = lowest;
    }
}

/* One comparison of every cost with the pixel's limit finds both its winner and its rivals: in an
 * unambiguous pixel, only the winner and its neighbours are within the limit. */
LK_INLINE void pick(const stereo_settings *settings, const lane *costs, int64_t slots, int pixels,
                    picks *p) {
    for (int x = 0; x < pixels; x++)
        p->lowest[x] = VECTOR(lowest)(p->lowest_lanes[x]);
    for (int x = 0; x < BATCH; x++) {
        const uint limit = stereo_rival_limit(settings, p->lowest[x]);
        p->limit[x] = (lane)min(limit, NO_COST - 1U);
    }
    for (int x = 0; x < pixels; x++) {
        costs += slots;
        const vector limit = splat(p->limit[x]);
        int count = 0;
        uint64_t last_bits = 0;
        int64_t last_word = 0;
        for (int64_t word = 0; word < slots; word += 64) {
            uint64_t bits = 0;
#pragma GCC unroll 8
            for (int64_t at = 0; at < 64; at += 2 * LANES) {
                const int64_t rest = slots - word - at;
                if (rest > 0)
                    bits |= VECTOR(at_most)(load(costs + word + at),
                                            rest > LANES ? load(costs + word + at + LANES)
                                                         : splat(NO_COST),
                                            limit)
                            << at;
            }
            count += __builtin_popcountll(bits);
            /* Which word has the winner is unpredictable, so this must not become a branch. */
            const int64_t empty = -(int64_t)(bits == 0);
            last_bits = bits | (last_bits & (uint64_t)empty);
            last_word = word + ((last_word - word) & empty);
        }
        const int64_t last = last_word + 63 - __builtin_clzll(last_bits);
        p->count[x] = count;
        p->last[x] = (int)last;
        memcpy(p->near[x], costs + last - 2, sizeof p->near[x]);
    }
}

/* Sums and picks one batch. `vectors` is a constant at each call: all of a pixel's, if they fit in
 * registers, and otherwise those left over from `full` passes of MOST_SUMS. */
LK_INLINE void search_with(const stereo_settings *settings, const search *shared, int first,
                           int pixels, int64_t full, int vectors, picks *p) {
    search s = *shared;
    s.slots = (full * MOST_SUMS + vectors) * LANES;
    for (int64_t pass = 0; pass < full; pass++) {
        if (first == 0)
            sum_lead(&s, pass * MOST_SUMS * LANES, MOST_SUMS);
        sum_costs(&s, first, pixels, pass * MOST_SUMS * LANES, MOST_SUMS, p);
    }
    if (first == 0)
        sum_lead(&s, full * MOST_SUMS * LANES, vectors);
    sum_costs(&s, first, pixels, full * MOST_SUMS * LANES, vectors, p);
    pick(settings, s.costs, s.slots, pixels, p);
}

LK_INLINE void search_unrolled(const stereo_settings *settings, const search *s, int first,
                               int pixels, int64_t full, picks *p) {
    const int64_t rest = s->slots / LANES - full * MOST_SUMS;
#pragma GCC unroll 8
    for (int vectors = 1; vectors <= MOST_SUMS; vectors++)
        if (vectors == rest)
            search_with(settings, s, first, pixels, full, vectors, p);
}

static void search_batch(const stereo_settings *settings, const search *s, int first, int pixels,
                         picks *p) {
    const int64_t full = (s->slots / LANES - 1) / MOST_SUMS;
    if (full == 0)
        search_unrolled(settings, s, first, pixels, 0, p);
    else
        search_unrolled(settings, s, first, pixels, full, p);
}

/* Turns picks into disparities. It does all BATCH, so that the compiler's vector loop has no tail.
 */
static void decide_batch(stereo_settings settings, const picks *restrict p,
                         const lane *restrict texture, float *restrict disparities) {
    for (int x = 0; x < BATCH; x++) {
        const uint lowest = p->lowest[x];
        const uint limit = p->limit[x];
        const uint near[NEAR] = {p->near[x][0], p->near[x][1], p->near[x][2], p->near[x][3]};
        /* The last slot within the limit is the winner or the one after it, or else a rival. */
        const bool at_last = near[2] == lowest;
        stereo_winner winner = {.index = settings.disparities - 1 - p->last[x] + !at_last,
                                .cost = lowest,
                                .before = at_last ? near[3] : near[2],
                                .after = at_last ? near[1] : near[0]};
        const int harmless =
            1 + !at_last + ((winner.index < settings.disparities - 1) & (winner.after <= limit));
        const bool alone = (at_last | (near[1] == lowest)) & (p->count[x] == harmless);
        winner.rival = alone ? STEREO_NONE : lowest;
        disparities[x] = stereo_decide(&settings, winner, texture[x]);
    }
}

#endif
