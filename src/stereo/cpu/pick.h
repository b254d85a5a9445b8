/* The second half of the CPU matcher: from a batch's costs to its disparities.
 *
 * One comparison of every cost with a bound just above the pixel's lowest finds both its winner and
 * its rivals: in an unambiguous pixel, only the winner and its neighbours are below the bound. */
#ifndef LK_STEREO_CPU_PICK_H
#define LK_STEREO_CPU_PICK_H

#include "stereo/cpu/sums.h"

enum {
    NEAR = 4, /* costs kept about a pixel's winner */
    NEAR_BEFORE = 2
};

typedef struct picks {
    vector lowest_lanes[BATCH];
    lane lowest[BATCH];
    lane bound[BATCH];
    lane count[BATCH];      /* of slots below the bound */
    lane last[BATCH];       /* the highest of them */
    lane near[BATCH][NEAR]; /* the costs from slot last - NEAR_BEFORE on */
} picks;

/* A bit for each of the first `count` costs, or 64, that is below the bound. */
LK_INLINE uint64_t slots_below(const lane *costs, int64_t count, vector bound) {
    uint64_t bits = 0;
#pragma GCC unroll 8
    for (int64_t at = 0; at < 64; at += 2 * LANES)
        if (at < count)
            bits |= VECTOR(below)(load(costs + at),
                                  at + LANES < count ? load(costs + at + LANES) : bound, bound)
                    << at;
    return bits;
}

LK_INLINE void compare(const lane *costs, int64_t slots, int pixels, picks *p) {
    for (int x = 0; x < pixels; x++, costs += slots) {
        const vector bound = splat(p->bound[x]);
        int count = 0;
        int last = 0;
        for (int word = 0; word < slots; word += 64) {
            const uint64_t bits = slots_below(costs + word, slots - word, bound);
            count += __builtin_popcountll(bits);
            /* Which word has the winner is unpredictable, so this must not become a branch. */
            const int highest = slots <= 64
                                    ? 63 - __builtin_clzll(bits)
                                    : (word + 63 - __builtin_clzll(bits | 1)) & -(int)(bits != 0);
            last = max(last, highest);
        }
        p->count[x] = (lane)count;
        p->last[x] = (lane)last;
        memcpy(p->near[x], costs + last - NEAR_BEFORE, sizeof p->near[x]);
    }
}

/* The steps are separate loops so that no pixel's long chain of them holds up the next pixel. */
static __attribute__((noinline)) void pick(const stereo_settings *settings, const lane *costs,
                                           int64_t slots, int pixels, picks *restrict p) {
    for (int x = 0; x < pixels; x++)
        p->lowest[x] = VECTOR(lowest)(p->lowest_lanes[x]);
    for (int x = 0; x < BATCH; x++) {
        const uint bound = stereo_rival_limit(settings, p->lowest[x]) + 1;
        p->bound[x] = (lane)min(bound, NO_COST);
    }
    /* For a short range, the loop over it would cost as much as the work. */
#pragma GCC unroll 8
    for (int64_t packets = 1; packets <= MOST_PACKETS; packets++)
        if (slots == packets * PACKET_LANES)
            compare(costs, packets * PACKET_LANES, pixels, p);
    if (slots > PASS_SLOTS)
        compare(costs, slots, pixels, p);
}

/* Turns picks into disparities. It does all BATCH, so that the compiler's vector loop has no tail.
 */
static void decide_batch(stereo_settings settings, const picks *restrict p,
                         const lane *restrict texture, float *restrict disparities) {
    const int tested = settings.uniqueness ? -1 : 0;
    for (int x = 0; x < BATCH; x++) {
        const int lowest = (int)p->lowest[x];
        const int near[NEAR] = {(int)p->near[x][0], (int)p->near[x][1], (int)p->near[x][2],
                                (int)p->near[x][3]};
        /* The last slot below the bound is the winner, or its neighbour, or else a rival. */
        const int stepped = near[2] != lowest;
        const stereo_winner winner = {.index = settings.disparities - 1 - p->last[x] + stepped,
                                      .cost = (uint)lowest,
                                      .before = (uint)(stepped ? near[2] : near[3]),
                                      .after = (uint)(stepped ? near[0] : near[1])};
        const int after_counted =
            (winner.index < settings.disparities - 1) & ((int)winner.after < (int)p->bound[x]);
        const int rivals =
            (p->count[x] - 1 - stepped - after_counted) | (stepped & (near[1] != lowest));
        disparities[x] = stereo_decide(&settings, winner, (rivals & tested) != 0, texture[x]);
    }
}

#endif
