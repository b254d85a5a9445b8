/* The engine of the instruction sets: a layout, and room for the grids that are under way. */
#include "signal/cpu/kernels.h"

#include <stdlib.h>

typedef struct tuned_engine {
    lk_signal_engine engine;
    const lk_signal_kernels *kernels;
    lk_signal_layout layout;
    int64_t grid_bytes[2], line_bytes;
    char *scratch; /* a line for each thread, and then the grids of each worker */
} tuned_engine;

static void take(const lk_signal_engine *engine, const lk_signal_batch *batch) {
    const tuned_engine *t = (const tuned_engine *)engine;
    char *grids = t->scratch + engine->threads * t->line_bytes +
                  batch->worker * (t->grid_bytes[0] + t->grid_bytes[1]);
    const lk_signal_task task = {&t->layout,
                                 batch,
                                 {grids, grids + t->grid_bytes[0]},
                                 t->scratch + batch->worker * t->line_bytes,
                                 t->line_bytes};
    t->kernels->transform(&task);
}

static void destroy(lk_signal_engine *engine) {
    tuned_engine *t = (tuned_engine *)engine;
    lk_signal_layout_destroy(&t->layout);
    free(t->scratch);
    free(t);
}

static lk_status create_scratch(tuned_engine *t) {
    const lk_signal_layout *l = &t->layout;
    const int lanes = t->kernels->lanes, count = l->filter ? 2 : 1;
    const int64_t point_bytes = 2 * (int64_t)sizeof(float) * lanes;
    const int64_t longest = lk_max(l->lines[0].length, l->lines[1].length);
    for (int i = 0; i < count; i++)
        t->grid_bytes[i] = lk_round_up(lk_divide_up(l->grids[i].across->length, lanes) *
                                           l->grids[i].pitch * point_bytes,
                                       LK_CACHE_LINE);
    /* A page between threads keeps each from prefetching what its neighbour writes. */
    t->grid_bytes[1] += 4096;
    t->line_bytes = lk_round_up(longest, LK_SIGNAL_MOST_LANES) * point_bytes + 4096;
    const int64_t bytes = t->grid_bytes[0] + t->grid_bytes[1];
    t->engine.workers =
        lk_signal_count_workers(t->engine.threads, bytes + 8LL * t->engine.order.slots);
    /* Idle lanes are computed too, and would be slow if they held subnormal numbers. */
    t->scratch = lk_allocate_zeroed(t->engine.threads * t->line_bytes + t->engine.workers * bytes);
    return t->scratch ? LK_OK : LK_ERROR_MEMORY;
}

static lk_signal_order find_order(const lk_signal_layout *l, int lanes) {
    const int down = l->grids[l->filter ? 1 : 0].down->length;
    const int64_t slots = lk_round_up(lk_round_up(down, lanes) * l->kept, LK_SIGNAL_MOST_LANES);
    return l->stacked ? lk_signal_natural_order(l->setup->bins.count)
                      : (lk_signal_order){lanes, down, l->kept, (int)slots};
}

lk_status lk_signal_tuned_engine_create(const lk_signal_setup *setup, const lk_device *device,
                                        lk_signal_engine **engine) {
    tuned_engine *t = lk_allocate_zeroed(sizeof *t);
    if (!t)
        return LK_ERROR_MEMORY;
    t->kernels = lk_signal_find_kernels(device);
    t->engine = (lk_signal_engine){take,
                                   t->kernels->settle,
                                   destroy,
                                   setup,
                                   .float_frames = SIGNAL_FLOAT_FRAMES,
                                   .threads = device->threads};
    *engine = &t->engine;
    lk_signal_tables tables = {0};
    lk_status status = lk_signal_tables_create(setup, setup->multiple, device->threads, &tables);
    if (status == LK_OK)
        status = lk_signal_layout_create(setup, t->kernels, &tables, device->threads, &t->layout);
    t->engine.bins = tables.bins;
    lk_signal_tables_destroy(&tables);
    LK_TRY(status);
    t->engine.order = find_order(&t->layout, t->kernels->lanes);
    t->engine.batch = t->layout.stacked ? t->kernels->lanes : 1;
    return create_scratch(t);
}
