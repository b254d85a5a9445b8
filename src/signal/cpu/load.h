/* From samples to weighed points. */
#ifndef LK_SIGNAL_CPU_LOAD_H
#define LK_SIGNAL_CPU_LOAD_H

#include "signal/cpu/convert.h"

enum {
    PICKED_ROWS = 16
};

/* A vector's worth of samples from each of some rows. Row r goes to points[places[r]]. */
typedef struct rows {
    const lk_signal_layout *layout;
    const centre *centre;
    const uchar *from;
    int64_t stride; /* bytes */
    int64_t ahead;  /* bytes to what will be loaded next */
    int count;
    const lk_f32 *weights;
    int64_t weight_step; /* vectors */
    int left,
        used; /* the frame's samples from the first row's on, and how many fewer each next has */
    const int *places;
    signal_point *points;
} rows;

LK_INLINE void load_rows_of(const rows *given, int parts, bool chirped, int bytes, bool is_float) {
    const rows r = *given;
    const signal_coding *c = &r.layout->setup->coding;
    const decoder d = make_decoder(c, bytes, is_float);
    const signal_point coarse = {signal_splat(r.centre->coarse[0]),
                                 signal_splat(r.centre->coarse[1])};
    const float fine[2] = {r.centre->fine[0], r.centre->fine[1]};
    const bool swaps = c->swap_iq;
    for (int64_t row = 0; row < r.count; row++) {
        const uchar *at = r.from + row * r.stride;
        __builtin_prefetch(at + r.ahead, 0, 2);
        signal_point x = {{0}, {0}};
        if (parts == 2) {
            x = load_pairs(&d, at, bytes, is_float, coarse);
            x.im -= fine[1];
        } else {
            x.re = load_numbers(&d, at, bytes, is_float, coarse.re);
        }
        x.re -= fine[0];
        const lk_f32 *weight = r.weights + row * r.weight_step;
        lk_f32 *to = &r.points[r.places[row]].re;
        if (chirped) {
            x = signal_turn(swaps ? (signal_point){x.im, x.re} : x,
                            (signal_point){weight[0], weight[1]});
            to[0] = x.re;
            to[1] = x.im;
        } else {
            to[swaps] = x.re * *weight;
            to[!swaps] = parts == 2 ? x.im * *weight : x.im;
        }
    }
}

static void load_dense(const rows *r) {
    const signal_coding *c = &r->layout->setup->coding;
    const bool chirped = r->layout->filter;
    if (c->parts == 2)
        FOR_CODING(c, load_rows_of, r, 2, chirped);
    else
        FOR_CODING(c, load_rows_of, r, 1, chirped);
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
    uchar picked[PICKED_ROWS * LANES * 16] __attribute__((aligned(LK_VECTOR_BYTES)));
    rows dense = *r;
    dense.from = picked;
    dense.stride = LANES * c->bytes * c->parts;
    dense.ahead = 0;
    for (int row = 0; row < dense.count; row++) {
        const int left = r->left - row * r->used;
        uchar *to = picked + row * dense.stride;
        if (left < LANES)
            memset(to, 0, LANES * 16);
        pick_samples(c, to, r->from + row * r->stride, (int)lk_min(left, LANES));
    }
    load_dense(&dense);
}

static void load_rows(rows *r, const uchar *end) {
    while (r->count > 0 && r->left - (r->count - 1) * r->used <= 0)
        r->points[r->places[--r->count]] = (signal_point){{0}, {0}};
    const int count = r->count;
    r->count = count_direct(r, end);
    load_dense(r);
    for (int done = r->count; done < count; done += r->count) {
        skip_rows(r, r->count);
        r->count = (int)lk_min(count - done, PICKED_ROWS);
        load_picked(r);
    }
}

#endif
