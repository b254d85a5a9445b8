/* The tuned transform, compiled once for each instruction set.
 *
 * Each block of a frame's columns is loaded, weighed and transformed where it lies. Each band of
 * its rows is then transposed into a line, turned, transformed and stored. A convolution's filtered
 * line is a block of the transposed grid, which goes the same way. At the usual sizes all of this
 * stays in the first-level cache, and arithmetic is what bounds it. */
#include "signal/cpu/load.h"
#include "signal/cpu/store.h"

#include "cpu/pool.h"

typedef struct frame {
    const lk_signal_task *task;
    centre centre;
    const uchar *ahead; /* the next bytes to fetch */
    int share;          /* cache lines of them at a time */
} frame;

/* The next frame is fetched a little before each step, since a burst would stall this one. */
LK_INLINE void fetch_ahead(frame *f) {
    const uchar *at = f->ahead;
    for (int line = 0; line < f->share; line++, at += LK_CACHE_LINE)
        __builtin_prefetch(at);
    if (f->share)
        f->ahead = at;
}

/* The rows of one block of columns, but for their number and steps. */
static rows find_rows(const lk_signal_task *task, const centre *found, int64_t block) {
    const lk_signal_layout *l = task->layout;
    const int vectors = l->filter ? 2 : 1;
    return (rows){l,
                  found,
                  task->batch->samples + block * LANES * l->setup->coding.step,
                  .weights = (const lk_f32 *)l->weights + block * l->lines[0].length * vectors,
                  .weight_step = l->stacked ? 0 : vectors,
                  .left = l->setup->bins.size - (int)block * LANES,
                  .points = (signal_point *)task->blocks[0] + block * l->grids[0].pitch};
}

static void transform_block(void *context, int64_t block, int) {
    frame *f = context;
    const lk_signal_setup *s = f->task->layout->setup;
    const lk_signal_grid *grid = &f->task->layout->grids[0];
    rows r = find_rows(f->task, &f->centre, block);
    r.count = grid->down->length;
    r.used = grid->across->length;
    r.stride = r.used * s->coding.step;
    r.places = grid->down->places;
    fetch_ahead(f);
    const int done = load_line(&r, grid->down, f->task->batch->end);
    fetch_ahead(f);
    transform_line(grid->down, done, r.points);
}

/* As signal_filter(), and then the first half of the second transform. */
static void filter_line(const signal_point *line, const signal_point *filter,
                        const lk_signal_line *next, signal_point *to) {
    const int *places = next->places;
    for (int j = 0, count = next->length; j < count; j++) {
        const signal_point x = signal_turn(line[j], filter[j]);
        to[places[j]].re = x.re;
        to[places[j]].im = -x.im;
    }
    transform_line(next, 0, to);
}

static signal_point *find_line(const lk_signal_task *task, int worker) {
    return (signal_point *)(task->lines + worker * task->line_bytes);
}

static void filter_band(void *context, int64_t band, int worker) {
    const lk_signal_task *task = ((const frame *)context)->task;
    const lk_signal_layout *l = task->layout;
    const lk_signal_grid *next = &l->grids[1];
    signal_point *line = find_line(task, worker);
    transform_band(&l->grids[0], task->blocks[0], band, line);
    filter_line(line, (const signal_point *)l->filter + band * next->down->length, next->down,
                (signal_point *)task->blocks[1] + band * next->pitch);
}

static void finish_band(void *context, int64_t band, int worker) {
    const lk_signal_task *task = ((const frame *)context)->task;
    const lk_signal_layout *l = task->layout;
    const int last = l->filter ? 1 : 0;
    signal_point *line = find_line(task, worker);
    const lk_signal_line *across = l->grids[last].across;
    fetch_ahead(context);
    const int done = gather_band(&l->grids[last], task->blocks[last], band, line);
    fetch_ahead(context);
    if (l->setup->options.operation == LK_SIGNAL_SPECTRUM && !l->setup->bins.max_hold &&
        l->kept == across->length && done < across->passes) {
        sum_line(across, done, line, (lk_f32 *)task->batch->to[0] + band * l->kept);
        return;
    }
    transform_line(across, done, line);
    if (l->chirp)
        unchirp(line, (const signal_point *)l->chirp + band * l->kept, l->kept);
    if (l->setup->options.operation == LK_SIGNAL_FFT)
        store_band(l, l->grids[last].down->length, band, line, task->batch->to[0]);
    else
        sum_band(l, band, line, task->batch->to[0]);
}

/* Runs a step on each vector's worth of a line. */
LK_INLINE void share_steps(frame *f, const lk_signal_line *side, lk_task *step) {
    const int count = (side->length + LANES - 1) / LANES;
    if (f->task->batch->threads > 1)
        lk_parallel_for(f->task->batch->threads, count, step, f);
    else
        for (int index = 0; index < count; index++)
            step(f, index, 0);
}

static void transform_grid(const lk_signal_task *task) {
    const lk_signal_layout *l = task->layout;
    frame f = {task, find_centre(l->setup, task->batch->samples),
               task->batch->samples + l->setup->frame_bytes,
               task->batch->threads > 1 ? 0 : l->fetched_lines};
    share_steps(&f, l->grids[0].across, transform_block);
    if (l->filter)
        share_steps(&f, l->grids[0].down, filter_band);
    share_steps(&f, l->grids[l->filter ? 1 : 0].down, finish_band);
}

/* Frames that have a centre in common are loaded together. */
static void load_stack(frame *f) {
    const lk_signal_task *task = f->task;
    static const int places[LK_SIGNAL_MOST_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                     8, 9, 10, 11, 12, 13, 14, 15};
    const lk_signal_setup *s = task->layout->setup;
    const int together = s->options.remove_mean ? 1 : task->batch->count;
    for (int first = 0; first < task->batch->count; first += together) {
        const centre found = find_centre(s, task->batch->samples + first * s->hop_bytes);
        for (int block = 0; block * LANES < s->length; block++) {
            rows r = find_rows(task, &found, block);
            r.from += first * s->hop_bytes;
            r.count = together;
            r.stride = s->hop_bytes;
            r.places = places + first;
            fetch_ahead(f);
            load_rows(&r, task->batch->end);
        }
    }
}

static void transform_stack(const lk_signal_task *task) {
    const lk_signal_layout *l = task->layout;
    signal_point *line = find_line(task, 0);
    frame f = {task, .ahead = task->batch->samples + 2 * LANES * l->setup->hop_bytes,
               l->fetched_lines};
    load_stack(&f);
    transform_band(&l->grids[0], task->blocks[0], 0, line);
    if (l->filter) {
        filter_line(line, (const signal_point *)l->filter, l->grids[0].across, task->blocks[1]);
        line = task->blocks[1];
    }
    if (l->chirp)
        unchirp(line, (const signal_point *)l->chirp, l->kept);
    if (l->setup->options.operation == LK_SIGNAL_FFT)
        store_stack(task->batch, l->kept, line);
    else
        sum_stack(task->batch, &l->setup->bins, line);
}

static void transform(const lk_signal_task *task) {
    if (task->layout->stacked)
        transform_stack(task);
    else
        transform_grid(task);
}

const lk_signal_kernels LK_ISA_SYMBOL(lk_signal_kernels) = {LANES, convert, transform,
                                                            lk_signal_settle};
