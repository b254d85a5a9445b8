/* What can be said of finished slices: their work, and how they are stored. */
#include "spmv/slices/slices.h"

#include <stdlib.h>

void lk_spmv_slices_destroy(lk_spmv_slices *s) {
    free(s->slices);
    free(s->links);
    free(s->segments);
    free(s->splits);
    free(s->ranks);
    lk_spmv_arena_destroy(&s->pattern);
    lk_spmv_arena_destroy(&s->values);
}

/* Starting a slice and storing its sums take about as long as four slots. */
static int64_t work_of(spmv_slice slice) {
    return spmv_width(slice) + 4;
}

int64_t lk_spmv_work(const spmv_slice *slices, int64_t count) {
    int64_t work = 0;
    for (int64_t i = 0; i < count; i++)
        work += work_of(slices[i]);
    return work;
}

/* Takes runs from the first `early` bundles and from the rest, so that both end together. */
static void mingle(const spmv_bundle *from, int64_t early, int run, lk_spmv_bundles *to) {
    const int64_t counts[] = {early, to->count - early};
    int64_t taken[2] = {0};
    while (taken[0] + taken[1] < to->count) {
        const int late = taken[0] == early || taken[0] * counts[1] > taken[1] * early;
        const int64_t length = lk_min(run, counts[late] - taken[late]);
        memcpy(to->all + taken[0] + taken[1], from + late * early + taken[late],
               (size_t)length * sizeof *from);
        taken[late] += length;
    }
}

lk_status lk_spmv_bundle(const spmv_slice *slices, int64_t count, int64_t slots, int64_t tiled,
                         int run, lk_spmv_bundles *b) {
    const int64_t most = lk_min(lk_spmv_work(slices, count) / slots + 1, count);
    *b = (lk_spmv_bundles){0, lk_allocate(2 * most * (int64_t)sizeof *b->all)};
    if (!b->all)
        return LK_ERROR_MEMORY;
    spmv_bundle *in_order = b->all + most;
    int64_t early = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        for (int64_t work = 0; end < count && work < slots; end++)
            work += work_of(slices[end]);
        in_order[b->count++] = (spmv_bundle){first, end};
        early += spmv_is_partial(slices[first]) && slices[first].row < tiled;
    }
    mingle(in_order, early, run, b);
    return LK_OK;
}

void lk_spmv_slices_describe(const lk_spmv_slices *s, lk_spmv_description *d) {
    static const lk_spmv_value_code kinds[] = {LK_SPMV_VALUES_SHARED, LK_SPMV_VALUES_DICTIONARY,
                                               LK_SPMV_VALUES_DICTIONARY, LK_SPMV_VALUES_FULL};
    d->reordered = s->ranks;
    d->bytes = s->count * (int64_t)sizeof *s->slices + s->pattern.used + s->values.used +
               s->split_count * (int64_t)sizeof *s->splits +
               s->segment_count * (int64_t)sizeof *s->links +
               (s->ranks ? d->columns * (int64_t)sizeof *s->ranks : 0);
    for (const spmv_slice *slice = s->slices; slice < s->slices + s->count; slice++) {
        const spmv_step *step = spmv_steps(s->pattern.data, *slice);
        const int run = spmv_run(*slice);
        int64_t entries = 0;
        for (int slot = 0; slot < spmv_width(*slice); slot += run, step++)
            entries += run * (~step->mask ? __builtin_popcount(step->mask) : SPMV_LANES);
        d->by_columns[spmv_offset_bytes(*slice) / 2] += entries;
        d->by_values[kinds[spmv_value_code(*slice)]] += entries;
        d->in_blocks += run > 1 ? entries : 0;
        d->in_long_rows +=
            spmv_row_code(*slice) == SPMV_ROWS_ONE || spmv_is_partial(*slice) ? entries : 0;
    }
}
