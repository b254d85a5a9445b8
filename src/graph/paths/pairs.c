/* Distances as sparse rows. Each row collects its own, since none is known to fit until all are. */
#include "graph/paths/job.h"

#include <stdlib.h>

typedef struct __attribute__((packed)) lk_paths_pair {
    int32_t node;
    double distance;
} pair;

void lk_paths_keep_pairs(lk_paths_record *record, const int32_t *nodes, int64_t first,
                         int64_t count, const double *distances) {
    int64_t kept = record->distances.present;
    for (int64_t at = 0; at < count && (record->pairs || !kept); at++) {
        if (distances[at] == INFINITY)
            continue;
        if (!record->pairs || kept == record->room) {
            record->room += record->room / 2 + 2;
            pair *grown = realloc(record->pairs, (size_t)record->room * sizeof *grown);
            if (!grown)
                free(record->pairs);
            record->pairs = grown;
            if (!grown)
                return;
        }
        record->pairs[kept++] = (pair){nodes ? nodes[at] : (int32_t)(first + at), distances[at]};
    }
}

static int64_t count_row(const void *request, int64_t row) {
    return ((const lk_paths_request *)request)->records[row].distances.present;
}

static lk_status copy_row(void *context, int64_t row, int) {
    const lk_paths_request *r = context;
    const lk_sparse *to = r->results.pairs;
    const pair *from = r->records[row].pairs;
    const int64_t *starts = to->row_indices.data;
    if (!from && count_row(r, row))
        return LK_FAIL(LK_ERROR_MEMORY,
                       "out of host memory for the pairs: take fewer sources at a time");
    for (int64_t at = starts[row]; from && at < starts[row + 1]; at++, from++) {
        ((int32_t *)to->column_indices.data)[at] = from->node;
        ((double *)to->values.data)[at] = from->distance;
    }
    return LK_OK;
}

lk_status lk_paths_give_pairs(const lk_paths_request *r, bool wanted) {
    const int64_t rows = r->sources.count;
    lk_status status = LK_OK;
    if (wanted)
        status = lk_graph_reserve_pairs(rows, r->plan->input.nodes, count_row, r, true,
                                        r->results.pairs);
    if (wanted && status == LK_OK)
        status = lk_parallel_try(r->plan->input.threads, rows, copy_row, (void *)r);
    for (int64_t row = 0; row < rows; row++)
        free(r->records[row].pairs);
    return status;
}
