/* What can be said of finished slices: their work, and how they are stored. */
#include "spmv/slices/slices.h"

#include <stdlib.h>

void lk_spmv_slices_destroy(lk_spmv_slices *s) {
    free(s->slices);
    free(s->firsts);
    free(s->splits);
    free(s->ranks);
    lk_spmv_arena_destroy(&s->pattern);
    lk_spmv_arena_destroy(&s->values);
}

/* Starting a slice and storing its sums take about as long as four slots. */
static int64_t work_of(spmv_slice slice) {
    return spmv_width(slice) + 4;
}

int64_t lk_spmv_slices_work(const lk_spmv_slices *s) {
    int64_t work = 0;
    for (int64_t i = 0; i < s->count; i++)
        work += work_of(s->slices[i]);
    return work;
}

lk_status lk_spmv_slices_bundle(const lk_spmv_slices *s, int64_t slots, int32_t **firsts,
                                int64_t *count) {
    *firsts = lk_allocate((lk_spmv_slices_work(s) / slots + 2) * (int64_t)sizeof **firsts);
    if (!*firsts)
        return LK_ERROR_MEMORY;
    *count = 0;
    for (int64_t i = 0, work = slots; i < s->count; work += work_of(s->slices[i++]))
        if (work >= slots) {
            (*firsts)[(*count)++] = (int32_t)i;
            work = 0;
        }
    (*firsts)[*count] = (int32_t)s->count;
    return LK_OK;
}

void lk_spmv_slices_describe(const lk_spmv_slices *s, lk_spmv_description *d) {
    static const lk_spmv_value_code kinds[] = {LK_SPMV_VALUES_SHARED,
                                               LK_SPMV_VALUES_DICTIONARY, LK_SPMV_VALUES_DICTIONARY,
                                               LK_SPMV_VALUES_FULL};
    d->reordered = s->ranks;
    d->bytes = s->count * (int64_t)sizeof *s->slices + s->pattern.used + s->values.used +
               s->split_count * (int64_t)sizeof *s->splits +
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
        d->in_long_rows += spmv_row_code(*slice) >= SPMV_ROWS_ONE ? entries : 0;
    }
}
