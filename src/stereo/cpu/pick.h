/* The second half of each CPU matcher: from a batch's costs to its disparities.
 *
 * One comparison of every cost with a bound just above the pixel's lowest finds both its winner and
 * its rivals: in an unambiguous pixel, only the winner and its neighbours are below the bound. */
#ifndef LK_STEREO_CPU_PICK_H
#define LK_STEREO_CPU_PICK_H

#include "stereo/cpu/lanes.h"

enum {
    NEAR = 4, /* costs kept about a pixel's winner */
    NEAR_BEFORE = 2,
    SHORT_PACKETS = (sizeof(lane) == 1 ? 1 : 2) *
        MOST_PACKETS /* in a range that is too short to gain from skipping passes */
};

/* A batch's costs. pick() reads a few lanes from either side of them. */
typedef struct batch {
    lane *costs;          /* [pixel][slot], in falling order of disparity, padded with NO_COST */
    const vector *lowest; /* [pass][pixel]: the lowest cost in each lane */
    int64_t slots;
    int pixels;
} batch;

typedef struct picks {
    lane lowest[BATCH];
    lane bound[BATCH];
    uint16_t count[BATCH];  /* of slots below the bound */
    uint16_t last[BATCH];   /* the highest of them */
    lane near[BATCH][NEAR]; /* the costs from slot last - NEAR_BEFORE on */
} picks;

static __attribute__((noinline)) void set_bounds(const stereo_settings *settings,
                                                 picks *restrict p) {
    for (int x = 0; x < BATCH; x++) {
        const uint bound = stereo_rival_limit(settings, p->lowest[x]) + 1;
        p->bound[x] = (lane)min(bound, NO_COST);
    }
}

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

/* The slots below a pixel's bound, so far. */
typedef struct contenders {
    int count;
    int last;
} contenders;

/* Adds those of `count` slots from `first` on, of which there is at least one. */
LK_INLINE void compare(const lane *costs, int first, int count, vector bound, contenders *found) {
#pragma GCC unroll 4
    for (int word = 0; word < count; word += 64) {
        const uint64_t bits = slots_below(costs + first + word, count - word, bound);
        const bool only_word = count <= 64;
        const int highest = first + word + 63 - __builtin_clzll(only_word ? bits : bits | 1);
        /* Which word has the winner is unpredictable, so this must not become a branch. */
        const int last = only_word ? highest : highest & -(bits != 0);
        found->last = max(found->last, last);
        found->count += __builtin_popcountll(bits);
    }
}

/* `slots` is a constant at each call unless the range `is_long`. Then most passes have nothing
 * below the bound, and their lowest lanes show it. The steps are separate loops, so that no pixel's
 * long chain of them holds up the next pixel. */
LK_INLINE void pick_with(const stereo_settings *settings, const lane *costs, const vector *lowest,
                         int slots, bool is_long, int pixels, picks *restrict p) {
    if (slots <= PASS_SLOTS)
        find_lowest(lowest, pixels, p->lowest);
    for (int x = 0; slots > PASS_SLOTS && x < pixels; x++) {
        vector least = lowest[x];
        for (int pass = 1; pass * PASS_SLOTS < slots; pass++)
            least = VECTOR(min)(least, lowest[pass * BATCH + x]);
        p->lowest[x] = VECTOR(lowest)(least);
    }
    set_bounds(settings, p);
    for (int x = 0; x < pixels; x++, costs += slots) {
        const vector bound = splat(p->bound[x]);
        contenders found = {0, 0};
        if (!is_long)
            compare(costs, 0, slots, bound, &found);
        for (int slot = 0, at = x; is_long && slot < slots; slot += PASS_SLOTS, at += BATCH) {
            if (!VECTOR(below)(lowest[at], bound, bound))
                continue;
            if (slots - slot >= PASS_SLOTS)
                compare(costs, slot, PASS_SLOTS, bound, &found);
            else
                compare(costs, slot, slots - slot, bound, &found);
        }
        p->count[x] = (uint16_t)found.count;
        p->last[x] = (uint16_t)found.last;
        memcpy(p->near[x], costs + found.last - NEAR_BEFORE, sizeof p->near[x]);
    }
}

/* A short range gets a copy of its own, as a loop over it would cost as much as the work. */
static __attribute__((noinline)) void pick(const stereo_settings *settings, const batch *b,
                                           picks *restrict p) {
#pragma GCC unroll 16
    for (int packets = 1; packets <= SHORT_PACKETS; packets++)
        if (b->slots == packets * PACKET_LANES)
            pick_with(settings, b->costs, b->lowest, packets * (int)PACKET_LANES, false, b->pixels,
                      p);
    if (b->slots > SHORT_PACKETS * PACKET_LANES)
        pick_with(settings, b->costs, b->lowest, (int)b->slots, true, b->pixels, p);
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

/* Only the confidence needs the rival's cost, which takes a second look, with the winner and its
 * neighbours struck out meanwhile. Where the winner is neither the last slot below the bound nor
 * the one before, the pixel is dropped anyway. */
static void rate_batch(const batch *b, const picks *p, float *restrict confidence) {
    lane *struck[BATCH][3], saved[BATCH][3], rivals[BATCH];
    vector lowest[BATCH];
    for (int x = 0; x < b->pixels; x++) {
        const int winner = p->last[x] - (p->near[x][NEAR_BEFORE] != p->lowest[x]);
        for (int i = 0; i < 3; i++) {
            struck[x][i] = b->costs + x * b->slots + lk_clamp(winner - 1 + i, 0, b->slots - 1);
            saved[x][i] = *struck[x][i];
        }
        for (int i = 0; i < 3; i++)
            *struck[x][i] = NO_COST;
    }
    for (int x = 0; x < b->pixels; x++) {
        vector least = splat(NO_COST);
        for (int64_t slot = 0; slot < b->slots; slot += LANES)
            least = VECTOR(min)(least, load(b->costs + x * b->slots + slot));
        lowest[x] = least;
        for (int i = 0; i < 3; i++)
            *struck[x][i] = saved[x][i];
    }
    find_lowest(lowest, b->pixels, rivals);
    for (int x = 0; x < b->pixels; x++)
        confidence[x] =
            stereo_confidence(p->lowest[x], rivals[x] == NO_COST ? STEREO_NONE : rivals[x]);
}

/* Writes the disparities of a batch that starts at (x, y), and leaves its costs in `p`. */
static void publish_batch(const stereo_frame *frame, const stereo_settings *settings,
                          const batch *b, const lane *texture, int x, int y, picks *restrict p) {
    float *out = stereo_matched_row(frame, y) + x;
    float tail[BATCH];
    pick(settings, b, p);
    decide_batch(*settings, p, texture, b->pixels == BATCH ? out : tail);
    if (b->pixels < BATCH)
        memcpy(out, tail, (size_t)b->pixels * sizeof *tail);
    for (int i = 0; settings->mask && i < b->pixels; i++)
        out[i] = stereo_is_masked(frame, x + i, y) ? stereo_invalid() : out[i];
    if (settings->confidence)
        rate_batch(b, p, stereo_confidence_row(frame, y) + x);
}

#endif
