/* Roots, weights and a convolution's filter. */
#include "signal/tables.h"

#include "cpu/pool.h"
#include "signal/format.h"

#include <math.h>
#include <stdlib.h>

enum {
    PIECE = 1 << 13 /* butterflies or weights: tens of microseconds */
};

static signal_complex *allocate_points(int64_t count) {
    return lk_allocate(count * (int64_t)sizeof(signal_complex));
}

static lk_status create_roots(int length, lk_signal_roots *roots) {
    const int shift = (32 - __builtin_clz(length)) / 2;
    const int fine = 1 << shift, count = fine + (int)lk_divide_up(length, fine);
    *roots = (lk_signal_roots){length, shift, allocate_points(count)};
    if (!roots->table)
        return LK_ERROR_MEMORY;
    for (int i = 0; i < count; i++) {
        const double angle = -2 * M_PI * (i < fine ? i : (i - fine) * fine) / length;
        roots->table[i] = (signal_complex){cos(angle), sin(angle)};
    }
    return LK_OK;
}

typedef struct pass {
    const lk_signal_roots *roots;
    signal_complex *to, *from;
    int radix, span;
} pass;

static void run_pass(void *context, int64_t piece, int) {
    const pass *p = context;
    const lk_signal_roots *r = p->roots;
    const int end = (int)lk_min((piece + 1) * PIECE, r->length / p->radix);
    for (int i = (int)piece * PIECE; i < end; i++)
        if (p->radix == 4) /* most are, and the constant unrolls them */
            signal_pass(p->to, p->from, r->table, r->shift, r->length, 4, p->span, i);
        else
            signal_pass(p->to, p->from, r->table, r->shift, r->length, p->radix, p->span, i);
}

void lk_signal_transform_plainly(const lk_signal_roots *roots, int threads, signal_complex **points,
                                 signal_complex **spare) {
    for (int span = 1; span < roots->length;) {
        pass p = {roots, *spare, *points, signal_next_radix(roots->length / span), span};
        lk_parallel_for(threads, lk_divide_up(roots->length / p.radix, PIECE), run_pass, &p);
        *points = p.to;
        *spare = p.from;
        span *= p.radix;
    }
}

typedef struct weighing {
    const lk_signal_options *options;
    double scale;
    lk_signal_roots half_steps; /* of twice the size */
    lk_signal_tables *tables;
    double squares[LK_SIGNAL_MAX_SIZE / PIECE];
} weighing;

static void weigh_piece(void *context, int64_t piece, int) {
    weighing *w = context;
    lk_signal_tables *t = w->tables;
    const double divisor = lk_signal_window_divisor(w->options);
    double squares = 0;
    for (int64_t n = piece * PIECE; n < lk_min((piece + 1) * PIECE, w->options->size); n++) {
        const double cosine = lk_signal_root(&w->half_steps, 2 * n).re;
        const double window = lk_signal_window_value(w->options, (int)n, cosine) / divisor;
        squares += window * window;
        t->weights[n] = (signal_complex){window * w->scale, 0};
        if (t->chirp) {
            t->chirp[n] = lk_signal_root(&w->half_steps, n * n % w->half_steps.length);
            t->weights[n] = signal_times(t->weights[n], t->chirp[n]);
        }
    }
    w->squares[piece] = squares;
}

static lk_status find_weights(const lk_signal_options *options, double scale, int threads,
                              lk_signal_tables *t) {
    weighing w = {options, scale, .tables = t};
    LK_TRY(create_roots(2 * options->size, &w.half_steps));
    const int64_t pieces = lk_divide_up(options->size, PIECE);
    lk_parallel_for(threads, pieces, weigh_piece, &w);
    free(w.half_steps.table);
    double squares = 0;
    for (int64_t piece = 0; piece < pieces; piece++)
        squares += w.squares[piece];
    t->bins.density = options->rate > 0 ? (float)(1 / (options->rate * squares)) : 1;
    if (!isnormal(t->bins.density))
        return LK_FAIL(LK_ERROR_ARGUMENT, "this %s window leaves almost nothing of a frame of %d",
                       lk_signal_window_name(options->window), options->size);
    return LK_OK;
}

/* The transform of the chirp's conjugate, wrapped around, with the inverse's 1 / length in it. */
static lk_status find_filter(int size, int threads, lk_signal_tables *t) {
    const int length = t->roots.length;
    t->filter = lk_allocate_zeroed(length * (int64_t)sizeof *t->filter);
    signal_complex *spare = t->filter ? allocate_points(length) : NULL;
    if (!spare)
        return LK_ERROR_MEMORY;
    for (int n = 0; n < size; n++)
        t->filter[n] = t->filter[n ? length - n : 0] =
            (signal_complex){t->chirp[n].re / length, -t->chirp[n].im / length};
    lk_signal_transform_plainly(&t->roots, threads, &t->filter, &spare);
    free(spare);
    return LK_OK;
}

lk_status lk_signal_tables_create(const lk_signal_setup *s, int multiple, int threads,
                                  lk_signal_tables *t) {
    const int size = s->bins.size;
    t->bins = s->bins;
    LK_TRY(create_roots(s->length, &t->roots));
    t->weights = allocate_points(size);
    t->chirp = t->weights && s->length > size ? allocate_points(size) : NULL;
    if (!t->weights || (s->length > size && !t->chirp))
        return LK_ERROR_MEMORY;
    LK_TRY(find_weights(&s->options, s->options.format.scale / multiple, threads, t));
    return t->chirp ? find_filter(size, threads, t) : LK_OK;
}

void lk_signal_tables_destroy(lk_signal_tables *t) {
    free(t->roots.table);
    free(t->weights);
    free(t->chirp);
    free(t->filter);
    *t = (lk_signal_tables){0};
}
