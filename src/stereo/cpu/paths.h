/* SGM's inner loops on the CPU, each over a run of a row's pixels that the nearest cache holds.
 *
 * All is in bytes, and a vector's lanes are candidates of one pixel, in falling order of disparity.
 * Spare lanes cost NO_COST, and stay there because sums are capped. */
#ifndef LK_STEREO_CPU_PATHS_H
#define LK_STEREO_CPU_PATHS_H

#include "stereo/cpu/planes.h"

enum {
    SHORT_VECTORS = 4, /* a range of up to this many gets loops of its own */
    FORMS = 2 * (SHORT_VECTORS + 1)
};

typedef struct walker {
    vector p1;
    vector padding;   /* NO_COST in the last vector's spare lanes, 0 in the others */
    vector kept_bits; /* of a toll, after the shift */
    int shift;
    int vectors; /* of a pixel */
    planes planes;
    /* For each left nibble, its distance from every right one. The first nibble's have
     * STEREO_OUTSIDE_COST taken off, so that adding it back gives that cost where all look up 0. */
    vector distances[2][MASKED_NIBBLE + 1];
} walker;

static void start_walker(const stereo_frame *frame, walker *w) {
    const stereo_settings *settings = &frame->settings;
    *w = (walker){.p1 = splat((lane)settings->p1),
                  .kept_bits = splat(0xFF >> settings->path_shift),
                  .shift = settings->path_shift,
                  .planes = planes_of(settings, frame->left_plane)};
    w->vectors = (int)(w->planes.slots / LANES);
    for (int i = 0; i < LANES; i++)
        w->padding[i] = w->planes.slots - LANES + i < settings->disparities ? 0 : NO_COST;
    for (int left = 0; left < MASKED_NIBBLE; left++) {
        for (int i = 0; i < LANES; i++)
            w->distances[1][left][i] = (lane)stereo_code_distance((uint)left, (uint)i % 16);
        w->distances[0][left] = w->distances[1][left] - STEREO_OUTSIDE_COST;
    }
}

/* What is constant in a copy of a loop. */
typedef struct form {
    int vectors; /* 0 for more than SHORT_VECTORS */
    bool shifts;
} form;

/* Calls `loop`, with a constant form before the other arguments. */
#define IN_FORM(w, loop, ...)                                                       \
    _Pragma("GCC unroll 16") for (int number = 0; number < FORMS; number++)         \
        if (number / 2 == ((w)->vectors <= SHORT_VECTORS ? (w)->vectors : 0) &&     \
            number % 2 == ((w)->shift != 0))                                        \
            loop((form){number / 2, number % 2}, w, __VA_ARGS__)

/* The pixels that a loop works on. */
typedef struct run {
    int pixels;
    vector *costs;
    const vector *totals;
    vector *new_totals; /* may be the same */
    const uchar *links; /* each pixel's, to the one that its path comes from */
} run;

/* A masked pixel's costs are all alike, which is as good as 0. */
LK_INLINE void weigh_with(form f, const walker *w, const uchar *row, run r, const char *ahead) {
    const int count = f.vectors ? f.vectors : w->vectors;
    const int64_t pitch = w->planes.pitch;
    const vector padding = w->padding;
    for (int x = 0; x < r.pixels; x++, row++, r.costs += count, ahead += count * LANES) {
        vector tables[NIBBLES];
#pragma GCC unroll 8
        for (int i = 0; i < NIBBLES; i++)
            tables[i] = load((const lane *)w->distances[i > 0] + 8L * row[(LEFT_PLANES + i) * pitch]);
#pragma GCC unroll 4
        for (int v = 0; v < count; v++) {
            vector costs = splat(STEREO_OUTSIDE_COST);
#pragma GCC unroll 8
            for (int i = 0; i < NIBBLES; i++)
                costs += lk_u8_lookup(tables[i], load(row + (RIGHT_PLANES + i) * pitch + v * LANES));
            r.costs[v] = v == count - 1 ? costs | padding : costs;
            if (v * LANES % LK_CACHE_LINE == 0)
                __builtin_prefetch(ahead + v * LANES, 0, 2);
        }
    }
}

/* Works out the own costs from pixel (x, y) on, and meanwhile fetches as much from `ahead`. */
static __attribute__((noinline)) void weigh(const walker *w, int x, int y, const run *r,
                                            const void *ahead) {
    IN_FORM(w, weigh_with, plane_row(&w->planes, 0, y) + x, *r, ahead);
}

/* A walker's constants, where no store can be thought to change them. */
typedef struct terms {
    form form;
    int vectors;
    int shift;
    vector p1;
    vector kept_bits;
} terms;

LK_INLINE terms terms_of(form f, const walker *w) {
    return (terms){f, f.vectors ? f.vectors : w->vectors, w->shift, w->p1, w->kept_bits};
}

/* stereo_path_step() at a pixel of a run. It takes the least of the sums in every lane, and returns
 * the next. `lowest` gets that of the totals in each lane. */
LK_INLINE vector advance(const terms *t, const run *r, int64_t x, vector *sums, vector least,
                         vector *lowest) {
    const int64_t first = x * t->vectors;
    const vector ceiling = least + splat(r->links[x]);
    vector before = splat(NO_COST), same = sums[0], lowest_sum = splat(NO_COST);
    *lowest = splat(NO_COST);
#pragma GCC unroll 4
    for (int v = 0; v < t->vectors; v++) {
        const vector after = v == t->vectors - 1 ? splat(NO_COST) : sums[v + 1];
        const vector near = lk_u8_add_capped(
            lk_u8_min(lk_u8_shift_up(before, same), lk_u8_shift_down(same, after)), t->p1);
        const vector tolls = lk_u8_min(lk_u8_min(same, near), ceiling) - least;
        const vector sum = lk_u8_add_capped(r->costs[first + v], tolls);
        const vector totals = lk_u8_add_capped(
            r->totals[first + v],
            t->form.shifts ? (vector)((lk_u16)tolls >> t->shift) & t->kept_bits : tolls);
        sums[v] = sum;
        r->new_totals[first + v] = totals;
        lowest_sum = v ? lk_u8_min(lowest_sum, sum) : sum;
        *lowest = v ? lk_u8_min(*lowest, totals) : totals;
        before = same;
        same = after;
    }
    return lk_u8_all_lowest(lowest_sum);
}

/* Paths' sums, and the least of each one's. Zeros start a path, as they make every toll 0. */
typedef struct fronts {
    vector *sums;
    lane *least;
} fronts;

LK_INLINE void cross_with(form f, const walker *w, run r, fronts paths) {
    const terms t = terms_of(f, w);
    vector lowest;
    for (int64_t x = 0; x < r.pixels; x++)
        paths.least[x] =
            advance(&t, &r, x, paths.sums + x * t.vectors, splat(paths.least[x]), &lowest)[0];
}

/* Moves a path for each pixel on from the row before. */
static __attribute__((noinline)) void cross(const walker *w, const run *r, fronts paths) {
    IN_FORM(w, cross_with, *r, paths);
}

/* A short range's sums stay in registers. */
LK_INLINE void follow_with(form f, const walker *w, run r, fronts path, bool back, vector *lowest) {
    const terms t = terms_of(f, w);
    vector held[SHORT_VECTORS];
    for (int v = 0; v < f.vectors; v++)
        held[v] = path.sums[v];
    vector least = splat(*path.least), unused;
    for (int64_t i = 0; i < r.pixels; i++) {
        const int64_t x = back ? r.pixels - 1 - i : i;
        vector low;
        least = advance(&t, &r, x, f.vectors ? held : path.sums, least, back ? &low : &unused);
        if (back)
            lowest[x] = low;
    }
    for (int v = 0; v < f.vectors; v++)
        path.sums[v] = held[v];
    *path.least = least[0];
}

/* Moves one path along the run. */
static __attribute__((noinline)) void follow(const walker *w, const run *r, fronts path) {
    IN_FORM(w, follow_with, *r, path, false, NULL);
}

/* The same from its end. `lowest` gets each pixel's lowest total in each lane. */
static __attribute__((noinline)) void follow_back(const walker *w, const run *r, fronts path,
                                                  vector *lowest) {
    IN_FORM(w, follow_with, *r, path, true, lowest);
}

#endif
