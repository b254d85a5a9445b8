/* Making a pattern. Tidy CSR is only looked at; any other matrix is grouped, sorted and merged. */
#include "spmv/pattern.h"

#include "cpu/pool.h"

#include <stdatomic.h>
#include <stdlib.h>

static int64_t count_entries(const lk_spmv_pattern *p) {
    return p->starts[p->rows];
}

lk_status lk_spmv_pattern_allocate(const lk_spmv_pattern *p, int64_t count, lk_indices *indices) {
    indices->wide = p->given > INT32_MAX;
    indices->data = lk_allocate(count * (indices->wide ? 8 : 4));
    return indices->data ? LK_OK : LK_ERROR_MEMORY;
}

/* Indices with no data stand for 0, 1, 2 and so on. `ranks` may be null. */
typedef struct copy_job {
    lk_indices to, from;
    int64_t count;
    const int32_t *ranks;
} copy_job;

static void copy_piece(void *context, int64_t piece, int) {
    const copy_job job = *(const copy_job *)context;
    const int64_t end = lk_min((piece + 1) * LK_SPMV_PIECE, job.count);
    for (int64_t at = piece * LK_SPMV_PIECE; at < end; at++) {
        const int64_t index = job.from.data ? lk_index(job.from, at) : at;
        lk_index_set(job.to, at, job.ranks ? job.ranks[index] : index);
    }
}

static void copy_indices(copy_job job, int threads) {
    lk_parallel_for(threads, lk_divide_up(job.count, LK_SPMV_PIECE), copy_piece, &job);
}

static lk_status take_indices(lk_spmv_pattern *p, lk_indices from, const int32_t *ranks,
                              int threads) {
    if (p->borrowed) {
        p->indices = lk_allocate(count_entries(p) * (int64_t)sizeof *p->indices);
        p->borrowed = false;
    }
    if (!p->indices)
        return LK_ERROR_MEMORY;
    copy_indices((copy_job){{p->indices, false}, from, count_entries(p), ranks}, threads);
    return LK_OK;
}

lk_status lk_spmv_pattern_own_indices(lk_spmv_pattern *p, int threads) {
    return p->borrowed ? take_indices(p, (lk_indices){p->indices, false}, NULL, threads) : LK_OK;
}

void lk_spmv_pattern_drop_indices(lk_spmv_pattern *p) {
    if (!p->borrowed)
        free(p->indices);
    p->indices = NULL;
}

typedef struct survey {
    const lk_spmv_pattern *pattern;
    atomic_bool untidy;
} survey;

/* Counts the places where indices fail to rise, less those between rows, without a branch a row. */
static void survey_piece(void *context, int64_t piece, int) {
    survey *s = context;
    const lk_spmv_pattern *p = s->pattern;
    const int64_t first = lk_spmv_piece_start(lk_spmv_pattern_starts(p), p->rows, piece);
    const int64_t end = lk_spmv_piece_start(lk_spmv_pattern_starts(p), p->rows, piece + 1);
    if (s->untidy)
        return;
    int64_t falls = 0;
    for (int64_t at = p->starts[first] + 1; at < p->starts[end]; at++)
        falls += p->indices[at] <= p->indices[at - 1];
    for (int64_t row = first + 1; row < end; row++) {
        const int64_t at = p->starts[row];
        if (at > p->starts[row - 1] && at < p->starts[end])
            falls -= p->indices[at] <= p->indices[at - 1];
    }
    if (falls)
        s->untidy = true;
}

static bool is_tidy(const lk_spmv_pattern *p, int threads) {
    survey s = {p, false};
    lk_parallel_for(threads, lk_spmv_count_pieces(lk_spmv_pattern_starts(p), p->rows), survey_piece,
                    &s);
    return !s.untidy;
}

static lk_status sort_rows(lk_spmv_pattern *p, int threads) {
    LK_TRY(lk_spmv_pattern_own_indices(p, threads));
    if (!p->origins.data) {
        LK_TRY(lk_spmv_pattern_allocate(p, p->given, &p->origins));
        copy_indices((copy_job){p->origins, .count = p->given}, threads);
    }
    return lk_spmv_pattern_sort(p, threads);
}

static lk_status merge_duplicates(lk_spmv_pattern *p) {
    int64_t repeats = 0;
    for (int64_t at = 1; at < p->given; at++)
        repeats += p->indices[at] == p->indices[at - 1];
    LK_TRY(lk_spmv_pattern_allocate(p, lk_min(2 * repeats, p->given), &p->twins));
    for (int64_t row = 0, at = 0, kept = 0, listed = 0; row < p->rows; row++) {
        for (const int64_t end = p->starts[row + 1]; at < end; at++, kept++) {
            const int64_t first = listed;
            for (; at + 1 < end && p->indices[at + 1] == p->indices[at]; at++)
                lk_index_set(p->twins, listed++, lk_index(p->origins, at));
            const int64_t last = lk_index(p->origins, at);
            if (listed > first)
                lk_index_set(p->twins, listed++, ~last);
            p->indices[kept] = p->indices[at];
            lk_index_set(p->origins, kept, listed > first ? ~first : last);
        }
        p->starts[row + 1] = kept;
    }
    return LK_OK;
}

/* Fills in the starts, if the entries come row by row. */
static bool find_starts(lk_spmv_pattern *p, const lk_sparse *m, int threads) {
    const lk_indices rows = lk_indices_of(&m->row_indices);
    if (m->layout == LK_SPARSE_CSR)
        copy_indices((copy_job){lk_spmv_pattern_starts(p), rows, p->rows + 1, NULL}, threads);
    if (m->layout != LK_SPARSE_COO)
        return m->layout == LK_SPARSE_CSR;
    int64_t next = 0;
    for (int64_t at = 0; at <= p->given; at++) {
        const int64_t row = at < p->given ? lk_index(rows, at) : p->rows;
        if (row < next - 1)
            return false;
        while (next <= row)
            p->starts[next++] = at;
    }
    return true;
}

lk_status lk_spmv_pattern_gather(const lk_sparse *m, int threads, lk_spmv_pattern *p) {
    *p = (lk_spmv_pattern){m->rows, m->columns, lk_sparse_entries(m), .starts = NULL};
    p->starts = lk_allocate((p->rows + 1) * (int64_t)sizeof *p->starts);
    if (!p->starts)
        return LK_ERROR_MEMORY;
    if (!find_starts(p, m, threads))
        return lk_spmv_pattern_group(p, m, threads);
    const lk_indices columns = lk_indices_of(&m->column_indices);
    p->indices = columns.data;
    p->borrowed = true;
    return columns.wide ? take_indices(p, columns, NULL, threads) : LK_OK;
}

lk_status lk_spmv_pattern_create(const lk_sparse *m, bool merge, int threads, lk_spmv_pattern *p) {
    LK_TRY(lk_spmv_pattern_gather(m, threads, p));
    if (is_tidy(p, threads))
        return LK_OK;
    LK_TRY(sort_rows(p, threads));
    return !merge || is_tidy(p, threads) ? LK_OK : merge_duplicates(p);
}

lk_status lk_spmv_pattern_rename(lk_spmv_pattern *p, const int32_t *ranks, int64_t columns,
                                 int threads) {
    p->columns = columns;
    LK_TRY(take_indices(p, (lk_indices){p->indices, false}, ranks, threads));
    return sort_rows(p, threads);
}

void lk_spmv_pattern_destroy(lk_spmv_pattern *p) {
    lk_spmv_pattern_drop_indices(p);
    free(p->starts);
    free(p->origins.data);
    free(p->twins.data);
    *p = (lk_spmv_pattern){0};
}
