/* The host's body: sharing a product among threads. */
#include "spmv/body.h"

#include "cpu/pool.h"
#include "cpu/progress.h"
#include "spmv/cpu/kernels.h"

#include <stdlib.h>

enum {
    BUNDLE_SLOTS = 1024, /* some ten microseconds, so that two bundles repay a second thread */
    SPLITS_AT_ONCE = 1024
};

static const struct {
    lk_spmv_kernel *rows;
    const lk_spmv_kernels *slices[LK_ISA_COUNT];
} kernels[] = {
    [LK_F32] = {lk_spmv_rows_f32, LK_ISA_TABLE(lk_spmv_kernels_f32)},
    [LK_F64] = {lk_spmv_rows_f64, LK_ISA_TABLE(lk_spmv_kernels_f64)},
    [LK_C64] = {lk_spmv_rows_c64, LK_ISA_TABLE(lk_spmv_kernels_c64)},
    [LK_C128] = {lk_spmv_rows_c128, LK_ISA_TABLE(lk_spmv_kernels_c128)},
};

typedef struct body {
    lk_spmv_store store;
    const lk_spmv_kernels *kernels;
    lk_spmv_bundles bundles;
    void *partial_sums, *ranked_x;
} body;

static void destroy(void *state) {
    body *b = state;
    lk_spmv_store_destroy(&b->store);
    free(b->bundles.all);
    free(b->partial_sums);
    free(b->ranked_x);
    free(b);
}

static lk_status share_rows(body *b) {
    const lk_indices starts = lk_indices_of(&b->store.csr.row_indices);
    const int64_t count = lk_spmv_count_pieces(starts, b->store.rows);
    spmv_bundle *all = lk_allocate(count * (int64_t)sizeof *all);
    b->bundles = (lk_spmv_bundles){count, all};
    for (int64_t i = 0; all && i < count; i++)
        all[i] = (spmv_bundle){i ? all[i - 1].end : 0,
                               (int)lk_spmv_piece_start(starts, b->store.rows, i + 1)};
    return all ? LK_OK : LK_ERROR_MEMORY;
}

static lk_status share_slices(body *b) {
    const lk_spmv_slices *s = &b->store.slices;
    const int64_t size = (int64_t)lk_type_size(b->store.type);
    b->partial_sums = lk_allocate(s->segment_count * size);
    const int64_t spare = lk_divide_up(b->store.columns, LK_SPMV_PIECE);
    b->ranked_x = lk_allocate(s->ranks ? (b->store.pattern.columns + spare) * size : 0);
    if (!b->partial_sums || !b->ranked_x)
        return LK_ERROR_MEMORY;
    return lk_spmv_bundle(s->slices, s->count, BUNDLE_SLOTS, s->tiled, 1, &b->bundles);
}

static lk_status create(const void *setup, const lk_device *device, void **state) {
    body *b = *state = lk_allocate_zeroed(sizeof *b);
    if (!b)
        return LK_ERROR_MEMORY;
    LK_TRY(lk_spmv_store_create(&b->store, setup, !lk_device_is_plain(device), device->threads));
    b->kernels = kernels[b->store.type].slices[device->isa];
    LK_TRY(b->store.sliced ? share_slices(b) : share_rows(b));
    lk_pool_reserve((int)lk_min(device->threads, b->bundles.count));
    return LK_OK;
}

/* A kernel over `count` items, in `bundles`, or else `step` at a time. */
typedef struct pass {
    lk_spmv_kernel *kernel;
    const lk_spmv_product *product;
    const spmv_bundle *bundles;
    int64_t count, step;
    lk_tally tally;
} pass;

static void do_piece(void *context, int64_t piece, int worker) {
    pass *p = context;
    if (p->bundles) {
        p->kernel(p->product, p->bundles[piece].first, p->bundles[piece].end);
        lk_tally_piece(&p->tally, worker);
    } else {
        p->kernel(p->product, piece * p->step, lk_min((piece + 1) * p->step, p->count));
    }
}

static void run_evenly(lk_spmv_kernel *kernel, const lk_spmv_product *product, int64_t count,
                       int64_t step) {
    pass p = {kernel, product, .count = count, .step = step};
    lk_parallel_for(product->store->threads, lk_divide_up(count, step), do_piece, &p);
}

static lk_status run(void *state, const void *arguments, const lk_run *how) {
    const body *b = state;
    const lk_spmv_store *s = &b->store;
    const lk_spmv_arrays *a = arguments;
    lk_spmv_product product = {s, lk_spmv_address(a->x), b->ranked_x, b->partial_sums, a->scales};
    if (s->slices.ranks) {
        run_evenly(b->kernels->reorder_x, &product, s->columns, LK_SPMV_PIECE);
        product.x = b->ranked_x;
    }
    product.y = lk_spmv_address(a->y);
    pass p = {s->sliced ? b->kernels->multiply_slices : kernels[s->type].rows, &product,
              b->bundles.all, .tally = {how, b->bundles.count, 0}};
    lk_parallel_for(s->threads, b->bundles.count, do_piece, &p);
    if (s->slices.split_count)
        run_evenly(b->kernels->finish_splits, &product, s->slices.split_count, SPLITS_AT_ONCE);
    return LK_OK;
}

const lk_body lk_spmv_host_body = {create, run, destroy};
