/* SGM's inner loops on the CPU, each over a run of a row's pixels that the nearest cache holds.
 *
 * All is in bytes, and a vector's lanes are candidates of one pixel, in falling order of disparity.
 * Spare lanes cost NO_COST, and stay there because sums are capped. */
#ifndef LK_STEREO_CPU_PATHS_H
#define LK_STEREO_CPU_PATHS_H

#include "stereo/cpu/planes.h"

enum {
    SHORT_VECTORS = 8, /* a range of up to this many gets loops of its own */
    FORMS = 2 * (SHORT_VECTORS + 1)
};

typedef struct walker {
    vector p1;
    vector padding;   /* NO_COST in the last vector's spare lanes, 0 in the others */
    vector kept_bits; /* of a toll, after the shift */
    int shift;
    int vectors; /* of a pixel */
    planes planes;
    vector distances[MASKED_NIBBLE + 1]; /* of each left nibble from every right one */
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
    for (int left = 0; left < MASKED_NIBBLE; left++)
        for (int i = 0; i < LANES; i++)
            w->distances[left][i] = (lane)stereo_code_distance((uint)left, (uint)i % 16);
}

/* What is constant in a copy of a loop. */
typedef struct form {
    int vectors; /* 0 for more than SHORT_VECTORS */
    bool shifts;
} form;

#define EVERY_FORM _Pragma("GCC unroll 32")

/* Calls `loop`, with a constant form before the other arguments. */
#define IN_FORM(w, shift, loop, ...)                                          \
    do {                                                                      \
        const int vectors = (w)->vectors <= SHORT_VECTORS ? (w)->vectors : 0; \
        EVERY_FORM for (int number = 0; number < FORMS; number++) {           \
            if (number / 2 == vectors && number % 2 == ((shift) != 0))        \
                loop((form){number / 2, number % 2}, w, __VA_ARGS__);         \
        }                                                                     \
    } while (0)

/* The pixels that a loop works on. */
typedef struct run {
    int pixels;
    vector *costs;
    const vector *totals;
    vector *new_totals; /* may be the same */
    const uchar *links; /* each pixel's, to the one that its path comes from */
    const char *ahead;  /* from here on, half of a run's bytes of the volume are to be fetched */
} run;

/* The memory keeps up only if it is asked evenly, in two loops of each run. */
LK_INLINE void fetch_ahead(const run *r, int64_t vector_number, int v) {
    if (v * LANES % (2 * LK_CACHE_LINE) == 0)
        __builtin_prefetch(r->ahead + (vector_number + v) * (LANES / 2), 0, 2);
}

/* A vector of each right plane, and the one after it. A load from anywhere in the first then stays
 * in one cache line, which takes half the time of one that does not. */
typedef struct window {
    vector pairs[NIBBLES][2];
} window;

LK_INLINE int64_t windows_for(int64_t pixels, int vectors) {
    return lk_divide_up(pixels, LANES) + vectors - 1;
}

LK_INLINE void weigh_with(form f, const walker *w, const uchar *left, const window *windows,
                          run r) {
    const int count = f.vectors ? f.vectors : w->vectors;
    const int64_t pitch = w->planes.pitch;
    const vector padding = w->padding;
    for (uint64_t x = 0; x < (uint64_t)r.pixels; x++) {
        const lane *right = (const lane *)(windows + x / LANES) + x % LANES;
        vector tables[NIBBLES];
#pragma GCC unroll 8
        for (int i = 0; i < NIBBLES; i++)
            tables[i] = load((const lane *)w->distances + 8L * left[i * pitch + x]);
#pragma GCC unroll 8
        for (int v = 0; v < count; v++, right += sizeof *windows) {
            vector costs = splat(0);
#pragma GCC unroll 8
            for (int i = 0; i < NIBBLES; i++)
                costs += lk_u8_lookup(tables[i], load(right + i * sizeof *windows->pairs));
            r.costs[x * count + v] = v == count - 1 ? costs | padding : costs;
            fetch_ahead(&r, (int64_t)x * count, v);
        }
    }
}

static void cap_outside(const walker *w, const uchar *most, run r) {
    const int count = w->vectors;
    const vector padding = w->padding;
    for (int x = 0; x < r.pixels; x++, r.costs += count) {
        for (int v = 0; v < count; v++)
            r.costs[v] = lk_u8_min(r.costs[v], load(most + x + v * LANES));
        r.costs[count - 1] |= padding;
    }
}

/* Works out the own costs from pixel (x, y) on. `windows` is scratch. */
static __attribute__((noinline)) void weigh(const walker *w, int x, int y, const run *r,
                                            window *windows) {
    const planes p = w->planes;
    const int64_t count = windows_for(r->pixels, w->vectors);
    for (int i = 0; i < NIBBLES; i++) {
        const uchar *right = plane_row(&p, RIGHT_PLANES + i, y) + x;
        for (int64_t v = 0; v < count; v++) {
            windows[v].pairs[i][0] = load(right + v * LANES);
            windows[v].pairs[i][1] = load(right + (v + 1) * LANES);
        }
    }
    IN_FORM(w, 0, weigh_with, plane_row(&p, LEFT_PLANES, y) + x, windows, *r);
    if (x < p.from || x + r->pixels + p.slots > p.to)
        cap_outside(w, most_costs(&p) + x, *r);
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
 * the lowest new one in each. `lowest` gets the same of the totals. */
LK_INLINE vector advance(const terms *t, const run *r, int64_t x, vector *sums, vector least,
                         vector *lowest) {
    const int64_t first = x * t->vectors;
    const vector jump = splat(r->links[x]);
    vector before = splat(NO_COST), same = sums[0], lowest_sum = splat(NO_COST);
    *lowest = splat(NO_COST);
#pragma GCC unroll 8
    for (int v = 0; v < t->vectors; v++) {
        const vector after = v == t->vectors - 1 ? splat(NO_COST) : sums[v + 1];
        const vector near = lk_u8_add_capped(
            lk_u8_min(lk_u8_shift_up(before, same), lk_u8_shift_down(same, after)), t->p1);
        const vector tolls = lk_u8_min(lk_u8_min(same, near) - least, jump);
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
    return lowest_sum;
}

/* Paths' sums, and the least of each one's. Zeros start a path, as they make every toll 0. */
typedef struct fronts {
    vector *sums;
    lane *least;
} fronts;

LK_INLINE void cross_with(form f, const walker *w, run r, fronts paths, vector *lowest_sums) {
    const terms t = terms_of(f, w);
    vector lowest;
    for (int64_t x = 0; x < r.pixels; x++) {
        for (int v = 0; v < t.vectors; v++)
            fetch_ahead(&r, x * t.vectors, v);
        lowest_sums[x] =
            advance(&t, &r, x, paths.sums + x * t.vectors, splat(paths.least[x]), &lowest);
    }
}

/* Moves a path for each pixel on from the row before. */
static __attribute__((noinline)) void cross(const walker *w, const run *r, fronts paths) {
    vector lowest_sums[BATCH];
    IN_FORM(w, w->shift, cross_with, *r, paths, lowest_sums);
    find_lowest(lowest_sums, r->pixels, paths.least);
}

/* One of the two paths along a row, and the run that it has come to. */
typedef struct leg {
    run run;
    fronts path;
    vector *lowest; /* gets each pixel's lowest total in each lane, if that is complete */
} leg;

/* Step i of a leg's run. It returns the least of the new sums in every lane. */
LK_INLINE vector take_step(const terms *t, const leg *l, bool back, int64_t i, vector *sums,
                           vector least, bool completes) {
    const int64_t x = back ? l->run.pixels - 1 - i : i;
    vector lowest;
    least = lk_u8_all_lowest(advance(t, &l->run, x, sums, least, &lowest));
    if (completes)
        l->lowest[x] = lowest;
    return least;
}

/* Each step waits for the least of the one before, so two paths take little longer than one. A
 * short range's sums stay in registers. */
LK_INLINE void follow_with(form f, const walker *w, const leg *given, int steps, bool completes) {
    const terms t = terms_of(f, w);
    const leg legs[2] = {given[0], given[1]};
    vector held[2][SHORT_VECTORS], least[2];
#pragma GCC unroll 2
    for (int back = 0; back < 2; back++) {
        least[back] = splat(*legs[back].path.least);
        for (int v = 0; v < f.vectors; v++)
            held[back][v] = legs[back].path.sums[v];
    }
    for (int64_t i = 0; i < steps; i++) {
#pragma GCC unroll 2
        for (int back = 0; back < 2; back++)
            least[back] =
                take_step(&t, &legs[back], back, i, f.vectors ? held[back] : legs[back].path.sums,
                          least[back], completes);
    }
#pragma GCC unroll 2
    for (int back = 0; back < 2; back++) {
        *legs[back].path.least = least[back][0];
        for (int v = 0; v < f.vectors; v++)
            legs[back].path.sums[v] = held[back][v];
    }
}

/* Takes the first leg rightwards over its run, and the second leftwards over its own, which may be
 * a pixel longer or shorter. */
static __attribute__((noinline)) void follow(const walker *w, const leg legs[2]) {
    const int steps = min(legs[0].run.pixels, legs[1].run.pixels);
    if (legs[0].lowest)
        IN_FORM(w, w->shift, follow_with, legs, steps, true);
    else
        IN_FORM(w, w->shift, follow_with, legs, steps, false);
    const terms any = terms_of((form){0, true}, w);
    const bool back = legs[1].run.pixels > steps;
    const leg *l = &legs[back];
    if (l->run.pixels > steps)
        *l->path.least =
            take_step(&any, l, back, steps, l->path.sums, splat(*l->path.least), l->lowest)[0];
}

#endif
