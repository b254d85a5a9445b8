/* From samples to weighed points. */
#ifndef LK_SIGNAL_CPU_LOAD_H
#define LK_SIGNAL_CPU_LOAD_H

#include "signal/cpu/centre.h"

enum {
    PICKED_ROWS = 16
};

/* A vector's worth of samples from each of some rows. Row r goes to points[places[r]]. */
typedef struct rows {
    const lk_signal_layout *layout;
    const centre *centre;
    const uchar *from;
    int64_t stride; /* bytes */
    int count;
    const lk_f32 *weights;
    int64_t weight_step; /* vectors */
    int left,
        used; /* the frame's samples from the first row's on, and how many fewer each next has */
    const int *places;
    signal_point *points;
} rows;

/* What stays in registers while rows are loaded. */
typedef struct loader {
    rows rows;
    decoder decoder;
    lk_f32 multiple;
    signal_point coarse, fine;
} loader;

/* `simple` samples, which most are, need no reordering and have no fine centre. */
LK_INLINE signal_point load_row(const loader *l, int64_t row, bool simple, bool chirped, int parts,
                                int bytes, bool is_float) {
    const uchar *at = l->rows.from + row * l->rows.stride;
    const lk_f32 *weights = l->rows.weights + row * l->rows.weight_step;
    signal_point x = {{0}, {0}};
    if (parts == 2)
        x = load_pairs(&l->decoder, at, bytes, is_float, l->multiple, l->coarse);
    else
        x.re = load_numbers(&l->decoder, at, bytes, is_float, l->coarse.re);
    if (!simple)
        x = (signal_point){x.re - l->fine.re, parts == 2 ? x.im - l->fine.im : x.im};
    if (chirped)
        return signal_turn(x, load_point((const signal_point *)weights));
    const lk_f32 weight = lk_f32_load_once(weights);
    return (signal_point){x.re * weight, parts == 2 ? x.im * weight : x.im};
}

LK_INLINE void join_rows(loader l, bool simple, int parts, int bytes, bool is_float) {
    const int64_t apart = l.rows.count / LK_SIGNAL_FIRST_RADIX;
    l.decoder.reorders &= !simple;
    for (int64_t row = 0; row < apart; row++) {
        signal_point v[LK_SIGNAL_FIRST_RADIX];
        LK_UNROLL
        for (int q = 0; q < LK_SIGNAL_FIRST_RADIX; q++)
            v[q] = load_row(&l, row + q * apart, simple, false, parts, bytes, is_float);
        store_first_butterfly(l.rows.points + l.rows.places[row], v);
    }
}

LK_INLINE void load_rows_of(const rows *r, bool joins, int parts, int bytes, bool is_float) {
    const lk_signal_setup *s = r->layout->setup;
    const float *coarse = r->centre->coarse, *fine = r->centre->fine;
    const loader l = {*r,
                      make_decoder(&s->coding, s->coding.swap_iq, bytes, is_float),
                      signal_splat(s->multiple),
                      {signal_splat(coarse[0]), signal_splat(coarse[1])},
                      {signal_splat(fine[0]), signal_splat(fine[1])}};
    const bool chirped = r->layout->filter;
    if (!joins)
        for (int64_t row = 0; row < l.rows.count; row++)
            store_point(l.rows.points + l.rows.places[row],
                        load_row(&l, row, false, chirped, parts, bytes, is_float));
    else if (bytes <= 2 && !l.decoder.reorders && fine[0] == 0 && fine[1] == 0)
        join_rows(l, true, parts, bytes, is_float);
    else
        join_rows(l, false, parts, bytes, is_float);
}

/* With `joins`, the rows are a whole line, and its first pass is done on the way. */
static void load_dense(const rows *r, bool joins) {
    const signal_coding *c = &r->layout->setup->coding;
    if (c->parts == 2)
        FOR_CODING(c, load_rows_of, r, joins, 2);
    else
        FOR_CODING(c, load_rows_of, r, joins, 1);
}

static void skip_rows(rows *r, int count) {
    r->from += count * r->stride;
    r->weights += count * r->weight_step;
    r->left -= count * r->used;
    r->places += count;
}

/* How many rows can be loaded where they lie. Lanes past a frame's end are idle or have a weight of
 * 0, which is harmless unless they hold infinity. */
static int count_direct(const rows *r, const uchar *end) {
    const signal_coding *c = &r->layout->setup->coding;
    const bool may_run_over = !r->layout->filter || c->kind != SIGNAL_FLOAT;
    int count = c->step == c->bytes * c->parts ? r->count : 0;
    while (count > 0 && (end - r->from < (count - 1) * r->stride + LANES * c->step ||
                         (!may_run_over && r->left - (count - 1) * r->used < LANES)))
        count--;
    return count;
}

static void load_picked(const rows *r) {
    const signal_coding *c = &r->layout->setup->coding;
    alignas(LK_VECTOR_BYTES) uchar picked[PICKED_ROWS * LANES * 16];
    rows dense = *r;
    dense.from = picked;
    dense.stride = LANES * c->bytes * c->parts;
    for (int row = 0; row < dense.count; row++) {
        const int left = r->left - row * r->used;
        uchar *to = picked + row * dense.stride;
        if (left < LANES)
            memset(to, 0, LANES * 16);
        pick_samples(c, to, r->from + row * r->stride, (int)lk_min(left, LANES));
    }
    load_dense(&dense, false);
}

static void load_rows(rows *r, const uchar *end) {
    while (r->count > 0 && r->left - (r->count - 1) * r->used <= 0)
        r->points[r->places[--r->count]] = (signal_point){{0}, {0}};
    const int count = r->count;
    r->count = count_direct(r, end);
    load_dense(r, false);
    for (int done = r->count; done < count; done += r->count) {
        skip_rows(r, r->count);
        r->count = (int)lk_min(count - done, PICKED_ROWS);
        load_picked(r);
    }
}

/* Loads the rows of a line, and returns how many of its passes that has done. */
static int load_line(rows *r, const lk_signal_line *line, const uchar *end) {
    const bool joins =
        has_first_radix(line) && !r->layout->filter && count_direct(r, end) == r->count;
    if (joins)
        load_dense(r, true);
    else
        load_rows(r, end);
    return joins;
}

#endif
