/* Sending slices to a GPU, and launching their kernels. */
#include "spmv/gpu/body.h"

#include <stdlib.h>

enum {
    BUNDLES,
    SLICES,
    PATTERN,
    VALUES,
    SPLITS,
    PARTIAL_SUMS,
    RANKS,
    RANKED_X
};

#define HOOK(name, value) (getenv(name) ? atoi(getenv(name)) : (value))
#define GROUP_BUNDLES HOOK("XGROUP", 4)
#define MOST_SLOTS HOOK("XSLOTS", 64)
enum {
    BUNDLES_A_UNIT = 256 /* several times what runs at once, so that a small matrix fills the GPU */
};

static lk_status send_bundles(lk_spmv_gpu *b) {
    const lk_spmv_slices *s = &b->store.slices;
    const int64_t wanted = (int64_t)lk_gpu_get_limits(b->gpu)->units * BUNDLES_A_UNIT;
    const int64_t slots = lk_clamp(lk_spmv_slices_work(s) / wanted, 1, MOST_SLOTS);
    int32_t *firsts = NULL;
    int64_t count = 0;
    LK_TRY(lk_spmv_slices_bundle(s, slots, &firsts, &count));
    const lk_status status =
        lk_spmv_table_put(b, &b->tables[BUNDLES], firsts, (count + 1) * (int64_t)sizeof *firsts);
    free(firsts);
    b->bundles = (int)count;
    return status;
}

lk_status lk_spmv_gpu_send_slices(lk_spmv_gpu *b) {
    lk_spmv_slices *s = &b->store.slices;
    const lk_status status = lk_spmv_table_put(b, &b->tables[VALUES], s->values.data, s->values.used);
    lk_spmv_arena_destroy(&s->values);
    LK_TRY(status);
    return lk_spmv_table_put(b, &b->tables[SLICES], s->slices, s->count * (int64_t)sizeof *s->slices);
}

lk_status lk_spmv_gpu_prepare_slices(lk_spmv_gpu *b) {
    const lk_spmv_slices *s = &b->store.slices;
    const int64_t size = (int64_t)lk_type_size(b->store.type);
    const int bundles = lk_gpu_has_shuffles(b->gpu) ? GROUP_BUNDLES : 1;
    lk_spmv_defines defines;
    const lk_gpu_source source = lk_spmv_source(b->store.type, true, bundles, &defines);
    lk_gpu_program *program = NULL;
    b->items = bundles * SPMV_LANES;
    LK_TRY(lk_gpu_job_build(b->job, &source, &program));
    LK_TRY(lk_gpu_job_kernel(b->job, program, "spmv_slices", &b->product));
    LK_TRY(lk_gpu_job_kernel(b->job, program, "spmv_splits", &b->finish));
    LK_TRY(lk_gpu_job_kernel(b->job, program, "spmv_reorder", &b->reorder));
    LK_TRY(send_bundles(b));
    lk_spmv_table *t = b->tables;
    LK_TRY(lk_spmv_table_put(b, t + PATTERN, s->pattern.data, s->pattern.used));
    LK_TRY(lk_spmv_table_put(b, t + PARTIAL_SUMS, NULL, s->splits[s->split_count].first * size));
    if (s->split_count)
        LK_TRY(lk_spmv_table_put(b, t + SPLITS, s->splits,
                                 (s->split_count + 1) * (int64_t)sizeof *s->splits));
    if (s->ranks) {
        LK_TRY(lk_spmv_table_put(b, t + RANKS, s->ranks, b->store.columns * (int64_t)sizeof *s->ranks));
        LK_TRY(lk_spmv_table_put(b, t + RANKED_X, NULL, b->store.pattern.columns * size));
    }
    return lk_spmv_gpu_send_slices(b);
}

static lk_gpu_grid grid_of(int64_t groups, int items) {
    return (lk_gpu_grid){{(int)groups, 1}, {items, 1}, .early = true};
}

#define TABLE(index) LK_GPU_ARGUMENT(b->tables[index].buffer)

void lk_spmv_gpu_launch_slices(lk_spmv_gpu *b, const lk_spmv_vectors *v) {
    const lk_spmv_slices *s = &b->store.slices;
    const lk_gpu_view x = s->ranks ? (lk_gpu_view){.buffer = b->tables[RANKED_X].buffer} : v->x;
    const int columns = (int)b->store.columns;
    const lk_gpu_argument reorder[] = {TABLE(RANKS), LK_GPU_ARGUMENT(columns), LK_SPMV_IN(v->x),
                                       TABLE(RANKED_X)};
    const lk_gpu_argument product[] = {
        TABLE(BUNDLES), LK_GPU_ARGUMENT(b->bundles), TABLE(SLICES), TABLE(PATTERN),
        TABLE(VALUES),  TABLE(PARTIAL_SUMS),         LK_SPMV_IN(x), LK_SPMV_RESULT(v)};
    const lk_gpu_argument finish[] = {TABLE(SPLITS), TABLE(PARTIAL_SUMS), LK_SPMV_RESULT(v)};
    if (s->ranks)
        lk_gpu_job_launch(b->job, b->reorder,
                          grid_of(lk_divide_up(columns, SPMV_ITEMS * SPMV_MOVES), SPMV_ITEMS),
                          reorder, LK_COUNT(reorder));
    lk_gpu_job_launch(b->job, b->product,
                      grid_of(lk_divide_up(b->bundles, b->items / SPMV_LANES), b->items), product,
                      LK_COUNT(product));
    if (s->split_count)
        lk_gpu_job_launch(b->job, b->finish, grid_of(s->split_count, SPMV_LANES), finish,
                          LK_COUNT(finish));
}
