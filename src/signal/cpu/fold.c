/* Adding a round's segments to their rows, a tile of slots at a time, and writing rows. */
#include "signal/cpu/sums.h"

#include "cpu/pool.h"

enum {
    MOST_TILE = 1024,
    TASK_SLOTS = 1 << 14 /* summed over a task's segments */
};

typedef struct folding {
    const lk_signal_sums *sums;
    float *first_row;
    bool peek;
    int tile, tiles; /* slots in one, and how many a row has */
    int64_t pieces;  /* a row's tile is one */
    int each;        /* pieces in a task */
} folding;

static void add_segment(const lk_signal_sums *sums, int index, int first, int count,
                        double *restrict tile) {
    const lk_signal_segment *segment = &sums->segments[index];
    const int64_t at = (int64_t)index * sums->engine->order.slots + first;
    const float *recent = sums->recent + at;
    if (segment->before + segment->count == 0)
        return;
    if (sums->engine->bins.max_hold)
        for (int i = 0; i < count; i++)
            tile[i] = signal_hold((float)tile[i], recent[i]);
    else if (sums->settled && (segment->before + segment->count) % sums->engine->float_frames == 0)
        for (int i = 0; i < count; i++) /* nothing is recent */
            tile[i] += sums->settled[at + i];
    else if (lk_signal_segment_has_settled(sums, segment->before + segment->count))
        for (int i = 0; i < count; i++)
            tile[i] += sums->settled[at + i] + recent[i];
    else
        for (int i = 0; i < count; i++)
            tile[i] += recent[i];
}

/* The first bin after k whose place or factor does not follow on from k's. */
static int find_break(const signal_bins *b, int k) {
    const int middle = b->size - b->size / 2;
    return b->one_sided && k == 0 ? 1 : k < middle ? middle : b->count;
}

static void write_bins(const signal_bins *b, const double *from, int k, int count, double factor,
                       float *row) {
    for (const int end = (int)lk_min(k + count, b->count); k < end;) {
        const int run = (int)lk_min(find_break(b, k), end) - k;
        const double scale = factor * signal_bin_sides(b, k);
        float *to = row + signal_bin_place(b, k);
        for (int i = 0; i < run; i++)
            to[i] = (float)(from[i] * scale);
        from += run;
        k += run;
    }
}

static void write_tile(const lk_signal_engine *engine, const double *tile, int first, int count,
                       int64_t frames, float *row) {
    const lk_signal_order *o = &engine->order;
    const double factor = signal_row_factor(&engine->bins, frames);
    int lane = first % o->lanes, j = first / o->lanes % o->across;
    int top = first / o->lanes / o->across * o->lanes;
    for (int done = 0; done < count; lane = 0) {
        const int run = (int)lk_min(o->lanes - lane, count - done);
        write_bins(&engine->bins, tile + done, top + lane + o->down * j,
                   (int)lk_min(run, o->down - top - lane), factor, row);
        done += run;
        if (++j == o->across) {
            j = 0;
            top += o->lanes;
        }
    }
}

static void fold_tile(const folding *f, int row, int first) {
    const lk_signal_sums *sums = f->sums;
    const int count = (int)lk_min(f->tile, sums->engine->order.slots - first);
    const int begin = sums->row_firsts[row], end = sums->row_firsts[row + 1];
    const lk_signal_segment *last = &sums->segments[end - 1];
    const bool whole = lk_signal_segment_is_whole(sums, last);
    double tile[MOST_TILE];
    if (sums->segments[begin].opens_row)
        memset(tile, 0, (size_t)count * sizeof *tile);
    else
        memcpy(tile, sums->totals[0] + first, (size_t)count * sizeof *tile);
    for (int index = begin; index < end - !whole; index++)
        add_segment(sums, index, first, count, tile);
    if (!last->ends_row && (whole || !last->opens_row))
        memcpy(sums->totals[1] + first, tile, (size_t)count * sizeof *tile);
    if (!last->ends_row && !f->peek)
        return;
    if (!whole)
        add_segment(sums, end - 1, first, count, tile);
    write_tile(sums->engine, tile, first, count, last->row_frames,
               f->first_row + (int64_t)row * sums->engine->bins.count);
}

static void fold_tiles(void *context, int64_t task, int) {
    const folding *f = context;
    for (int piece = (int)task * f->each; piece < lk_min((task + 1) * f->each, f->pieces); piece++)
        fold_tile(f, piece / f->tiles, piece % f->tiles * f->tile);
}

void lk_signal_sums_fold(lk_signal_sums *sums, int count, float *first_row, bool peek) {
    int rows = 1;
    sums->row_firsts[0] = 0;
    for (int index = 1; index < count; index++)
        if (sums->segments[index].opens_row)
            sums->row_firsts[rows++] = index;
    sums->row_firsts[rows] = count;
    const int slots = sums->engine->order.slots, depth = count / rows;
    const int64_t tile = lk_round_up(TASK_SLOTS / depth, LK_SIGNAL_MOST_LANES);
    folding f = {sums, .peek = peek, .tile = (int)lk_min(lk_min(tile, slots), MOST_TILE)};
    f.first_row = first_row;
    f.tiles = (int)lk_divide_up(slots, f.tile);
    f.pieces = (int64_t)rows * f.tiles;
    f.each = (int)lk_divide_up(TASK_SLOTS, f.tile * depth);
    lk_parallel_for(sums->engine->threads, lk_divide_up(f.pieces, f.each), fold_tiles, &f);
    double *kept = sums->totals[1];
    sums->totals[1] = sums->totals[0];
    sums->totals[0] = kept;
}
