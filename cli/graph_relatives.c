/* One row of a closure from one search, which is far less than the work that all rows share. */
#include "graph.h"

#include "files.h"

lk_status lk_graph_find_relatives(lk_graph_job *job) {
    lk_graph_band *b = &job->band;
    lk_sparse *pairs = &b->pairs;
    *pairs = (lk_sparse){LK_SPARSE_CSR, 1, .columns = job->nodes};
    LK_TRY(lk_cli_allocate(lk_array_vector(NULL, LK_S64, 2), &pairs->row_indices));
    LK_TRY(lk_cli_allocate(lk_array_vector(NULL, LK_S32, job->nodes), &pairs->column_indices));
    int64_t *starts = pairs->row_indices.data;
    int32_t *found = pairs->column_indices.data;
    starts[0] = 0;
    /* A column is a row of the reversed graph, which the plan then has. */
    LK_TRY(lk_closure_relatives(job->closure, job->source, false, found, &starts[1]));
    pairs->column_indices.shape[0] = starts[1];
    uint8_t *row = b->rows.data;
    if (!row)
        return LK_OK;
    memset(row, 0, (size_t)b->rows.shape[1]);
    for (int64_t i = 0; i < starts[1]; i++)
        row[b->packed ? found[i] / 8 : found[i]] |= b->packed ? 1 << found[i] % 8 : 1;
    return LK_OK;
}
