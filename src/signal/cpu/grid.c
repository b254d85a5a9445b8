/* Choosing the grid of a frame on the CPU, and laying its tables out to match. */
#include "signal/cpu/kernels.h"

#include "cpu/pool.h"
#include "signal/twiddles.h"

#include <math.h>
#include <stdlib.h>

enum {
    STACKED_BYTES = 64 << 10, /* of short frames side by side */
    FETCHED_BYTES = 1 << 20,  /* more would not stay in the cache */
    TASK_LINES = 64
};

static int choose_radices(int length, int *radices) {
    const int first = length % LK_SIGNAL_FIRST_RADIX == 0;
    radices[0] = first ? LK_SIGNAL_FIRST_RADIX : 1;
    return first + lk_signal_choose_radices(length / radices[0], LK_SIGNAL_MOST_RADIX, true,
                                            radices + first);
}

/* Operations for each point of a line, with the step that fills it. */
static double estimate_line(int length) {
    int radices[LK_SIGNAL_LINE_PASSES];
    const int passes = choose_radices(length, radices) - (radices[0] == LK_SIGNAL_FIRST_RADIX);
    return 12 + 2 * log2(length) + 4 * passes;
}

/* The rows that leave the fewest lanes idle, and the squarest of those; or 0 to stack frames. */
static int choose_down(int length, int lanes) {
    const bool may_stack = length * lanes * 8 <= STACKED_BYTES;
    double least_cost = may_stack ? length * (estimate_line(length) + 20) : INFINITY;
    int best = 0;
    for (int across = 2; across * across <= length; across++) {
        const int down = length / across;
        if (length % across)
            continue;
        const double padded = (double)lk_round_up(across, lanes) * down * estimate_line(down) +
                              (double)lk_round_up(down, lanes) * across * estimate_line(across);
        const double cost = padded * (1 + 0.01 * log2((double)down / across));
        if (cost < least_cost) {
            least_cost = cost;
            best = down;
        }
    }
    return best;
}

static lk_status create_line(int length, const lk_signal_roots *roots, lk_signal_line *line) {
    line->length = length;
    line->passes = choose_radices(length, line->radices);
    line->places = lk_allocate(length * (int64_t)sizeof *line->places);
    line->twiddles = line->places ? lk_allocate(2 * (int64_t)sizeof(float) * length) : NULL;
    if (!line->twiddles)
        return LK_ERROR_MEMORY;
    line->places[0] = 0;
    for (int pass = 0, span = 1; pass < line->passes; span *= line->radices[pass++]) {
        const int radix = line->radices[pass], step = roots->length / span / radix;
        line->spans[pass] = span;
        for (int n = span * radix - 1; n > 0; n--)
            line->places[n] = line->places[n / radix] + n % radix * span;
        float *to = line->twiddles + 2 * span;
        for (int place = 0; place < span; place++)
            for (int i = 0; i < signal_count_twiddles(radix); i++) {
                const signal_complex w =
                    lk_signal_root(roots, signal_twiddle_root(radix, span, place, i) * step);
                *to++ = (float)w.re;
                *to++ = (float)w.im;
            }
    }
    return LK_OK;
}

/* A table has, for each vector's worth of `width`, `height` vectors or points. Lane x of entry y is
 * values[x + y * width], or 0 past `count`; with no values it is root x * y. A width of 1 means
 * that all lanes are alike. */
typedef struct table {
    const signal_complex *values;
    int count, width, height;
    bool real;
    const lk_signal_roots *roots;
    int lanes;
    float *floats;
} table;

static void fill_entries(void *context, int64_t task, int) {
    const table *t = context;
    const int64_t entries = lk_divide_up(t->width, t->lanes) * t->height;
    for (int64_t entry = task * TASK_LINES; entry < lk_min((task + 1) * TASK_LINES, entries);
         entry++) {
        float *to = t->floats + entry * t->lanes * (t->real ? 1 : 2);
        const int64_t left = entry / t->height * t->lanes, y = entry % t->height;
        for (int lane = 0; lane < t->lanes; lane++) {
            const int64_t x = t->width > 1 ? left + lane : 0;
            signal_complex value = {0, 0};
            if (x < t->width && x + y * t->width < t->count)
                value = t->values ? t->values[x + y * t->width] : lk_signal_root(t->roots, x * y);
            to[lane] = (float)value.re;
            if (!t->real)
                to[t->lanes + lane] = (float)value.im;
        }
    }
}

static lk_status create_table(table t, int threads, float **floats) {
    const int64_t entries = lk_divide_up(t.width, t.lanes) * t.height;
    /* Columns are gathered in fours. */
    t.floats = *floats = lk_allocate_zeroed((entries + 3) * t.lanes * (t.real ? 4 : 8));
    if (!t.floats)
        return LK_ERROR_MEMORY;
    lk_parallel_for(entries > 16 * TASK_LINES ? threads : 1, lk_divide_up(entries, TASK_LINES),
                    fill_entries, &t);
    return LK_OK;
}

lk_status lk_signal_layout_create(const lk_signal_setup *s, const lk_signal_kernels *kernels,
                                  const lk_signal_tables *t, int threads, lk_signal_layout *l) {
    const int lanes = kernels->lanes, chosen = choose_down(s->length, lanes);
    const int sides[2] = {(int)lk_max(chosen, 1), s->length / (int)lk_max(chosen, 1)};
    l->setup = s;
    l->stacked = chosen == 0;
    for (int i = 0; i < 2; i++)
        LK_TRY(create_line(sides[i], &t->roots, &l->lines[i]));
    for (int i = 0; i < (t->filter ? 2 : 1); i++) {
        const int down = l->stacked ? 0 : i;
        /* One more point keeps the blocks out of each other's sets in the cache. */
        l->grids[i] = (lk_signal_grid){&l->lines[down], &l->lines[!down],
                                       .pitch = (int)lk_round_up(sides[down], lanes) + 1};
        const table twiddles = {NULL,  s->length, sides[down],   sides[!down],
                                false, &t->roots, .lanes = lanes};
        if (!l->stacked)
            LK_TRY(create_table(twiddles, threads, &l->grids[i].twiddles));
    }
    const int last_down = l->grids[t->filter ? 1 : 0].down->length;
    l->kept = (int)lk_divide_up(s->bins.count, last_down);
    const int64_t blocks = lk_divide_up(sides[1], lanes), bands = lk_divide_up(last_down, lanes);
    const int64_t steps =
        l->stacked ? blocks * (s->options.remove_mean ? lanes : 1) : 2 * (blocks + bands);
    const int64_t fetched = s->hop_bytes * (l->stacked ? lanes : 1);
    l->fetched_lines = fetched <= FETCHED_BYTES && s->coding.step <= LK_CACHE_LINE
                           ? (int)lk_divide_up(fetched, steps * LK_CACHE_LINE)
                           : 0;
    const table weights = {t->weights, s->bins.size, sides[1], sides[0], !t->chirp, .lanes = lanes};
    const table filter = {t->filter, s->length, sides[0], sides[1], .lanes = lanes};
    const table chirp = {t->chirp, s->bins.count, last_down, l->kept, .lanes = lanes};
    if (t->filter)
        LK_TRY(create_table(filter, threads, &l->filter));
    if (t->chirp && s->options.operation == LK_SIGNAL_FFT)
        LK_TRY(create_table(chirp, threads, &l->chirp));
    return create_table(weights, threads, &l->weights);
}

void lk_signal_layout_destroy(lk_signal_layout *l) {
    for (int i = 0; i < 2; i++) {
        free(l->lines[i].places);
        free(l->lines[i].twiddles);
        free(l->grids[i].twiddles);
    }
    free(l->weights);
    free(l->filter);
    free(l->chirp);
}
