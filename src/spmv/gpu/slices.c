/* Sending slices to a GPU, and launching their kernels. */
#include "spmv/gpu/body.h"

#include <stdlib.h>

enum {
    BUNDLES,
    SLICES,
    PATTERN,
    VALUES,
    SPLITS,
    HEAVY,
    LINKS,
    PARTIAL_SUMS,
    RANKS,
    RANKED_X
};

enum {
    BUNDLES_A_UNIT = 256 /* several times what runs at once, so that a small matrix fills the GPU */
};

#define PUT(index, from, count) \
    lk_spmv_table_put(b, &b->tables[index], from, (count) * (int64_t)sizeof *(from))

static lk_status send_bundles(lk_spmv_gpu *b, spmv_slice *slices, lk_spmv_bundles *bundles) {
    const lk_spmv_slices *s = &b->store.slices;
    memcpy(slices, s->slices, (size_t)s->count * sizeof *slices);
    const int64_t count = b->shape.stacks ? lk_spmv_stack(slices, s->count) : s->count;
    const int64_t wanted = (int64_t)lk_gpu_get_limits(b->gpu)->units * BUNDLES_A_UNIT;
    const int64_t slots = lk_clamp(lk_spmv_work(slices, count) / wanted, 1, b->shape.slots);
    LK_TRY(lk_spmv_bundle(slices, count, slots, s->tiled, b->shape.bundles, bundles));
    LK_TRY(PUT(SLICES, slices, count));
    LK_TRY(PUT(BUNDLES, bundles->all, bundles->count));
    b->bundles = (int)bundles->count;
    return LK_OK;
}

/* New values may want other code. */
static lk_status build(lk_spmv_gpu *b) {
    const lk_spmv_shape shape = lk_spmv_shape_choose(
        &b->store.slices, b->store.type, lk_gpu_get_limits(b->gpu), lk_gpu_has_shuffles(b->gpu));
    if (memcmp(&shape, &b->shape, sizeof shape) == 0)
        return LK_OK;
    lk_gpu_program *program = NULL;
    b->shape = (lk_spmv_shape){0};
    LK_TRY(lk_spmv_gpu_build(b, &shape, &program));
    LK_TRY(lk_gpu_job_kernel(b->code, program, "spmv_slices", &b->product));
    LK_TRY(lk_gpu_job_kernel(b->code, program, "spmv_splits", &b->finish));
    LK_TRY(lk_gpu_job_kernel(b->code, program, "spmv_reorder", &b->reorder));
    b->shape = shape;
    b->items = shape.bundles * SPMV_LANES;
    return LK_OK;
}

lk_status lk_spmv_gpu_send_slices(lk_spmv_gpu *b) {
    lk_spmv_slices *s = &b->store.slices;
    lk_status status = PUT(VALUES, s->values.data, s->values.used);
    lk_spmv_arena_destroy(&s->values);
    LK_TRY(status);
    LK_TRY(build(b));
    lk_spmv_bundles bundles = {0};
    spmv_slice *slices = lk_allocate(s->count * (int64_t)sizeof *slices);
    status = slices ? send_bundles(b, slices, &bundles) : LK_ERROR_MEMORY;
    free(slices);
    free(bundles.all);
    return status;
}

static lk_status send_splits(lk_spmv_gpu *b) {
    const lk_spmv_slices *s = &b->store.slices;
    int32_t *heavy = lk_allocate(s->split_count * (int64_t)sizeof *heavy);
    if (!heavy)
        return LK_ERROR_MEMORY;
    for (int32_t split = 0; split < s->split_count; split++)
        if (spmv_is_heavy(s->splits + split))
            heavy[b->heavy++] = split;
    const lk_status status = PUT(HEAVY, heavy, b->heavy);
    free(heavy);
    LK_TRY(status);
    LK_TRY(PUT(SPLITS, s->splits, s->split_count + 1));
    return PUT(LINKS, s->links, s->segment_count);
}

lk_status lk_spmv_gpu_prepare_slices(lk_spmv_gpu *b) {
    const lk_spmv_slices *s = &b->store.slices;
    const int64_t size = (int64_t)lk_type_size(b->store.type);
    LK_TRY(PUT(PATTERN, s->pattern.data, s->pattern.used));
    LK_TRY(lk_spmv_table_put(b, &b->tables[PARTIAL_SUMS], NULL, s->segment_count * size));
    if (s->split_count)
        LK_TRY(send_splits(b));
    if (s->ranks) {
        LK_TRY(PUT(RANKS, s->ranks, b->store.columns));
        LK_TRY(lk_spmv_table_put(b, &b->tables[RANKED_X], NULL, b->store.pattern.columns * size));
    }
    return lk_spmv_gpu_send_slices(b);
}

static lk_gpu_grid grid_of(int64_t items, int group_items) {
    return (lk_gpu_grid){
        {(int)lk_divide_up(items, group_items), 1}, {group_items, 1}, .early = true};
}

#define TABLE(index) LK_GPU_ARGUMENT(b->tables[index].buffer)

void lk_spmv_gpu_launch_slices(lk_spmv_gpu *b, const lk_spmv_vectors *v) {
    const lk_spmv_slices *s = &b->store.slices;
    const lk_gpu_view x = s->ranks ? (lk_gpu_view){.buffer = b->tables[RANKED_X].buffer} : v->x;
    const int columns = (int)b->store.columns, splits = (int)s->split_count;
    const lk_gpu_argument reorder[] = {TABLE(RANKS), LK_GPU_ARGUMENT(columns), LK_SPMV_IN(v->x),
                                       TABLE(RANKED_X)};
    const lk_gpu_argument product[] = {
        TABLE(BUNDLES), LK_GPU_ARGUMENT(b->bundles), TABLE(SLICES), TABLE(PATTERN),
        TABLE(VALUES),  TABLE(PARTIAL_SUMS),         LK_SPMV_IN(x), LK_SPMV_RESULT(v)};
    const lk_gpu_argument finish[] = {
        TABLE(SPLITS), LK_GPU_ARGUMENT(splits), TABLE(HEAVY),     LK_GPU_ARGUMENT(b->heavy),
        TABLE(LINKS),  TABLE(PARTIAL_SUMS),     LK_SPMV_RESULT(v)};
    if (s->ranks)
        lk_gpu_job_launch(b->job, b->reorder,
                          grid_of(lk_divide_up(columns, SPMV_MOVES), SPMV_ITEMS), reorder,
                          LK_COUNT(reorder));
    lk_gpu_job_launch(b->job, b->product, grid_of((int64_t)b->bundles * SPMV_LANES, b->items),
                      product, LK_COUNT(product));
    if (splits)
        lk_gpu_job_launch(b->job, b->finish,
                          grid_of((int64_t)b->heavy * SPMV_LANES + splits, b->items), finish,
                          LK_COUNT(finish));
}
