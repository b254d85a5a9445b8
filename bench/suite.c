/* Gathers a pattern's rows into CSR, and gives them values. */
#include "bench/random.h"
#include "bench/suite_rows.h"
#include "core/base.h"
#include "cpu/pool.h"
#include <stdlib.h>
#include <string.h>

enum {
    PIECE = 4096,   /* rows a task */
    SHORT_ROW = 96, /* up to here, insertion sorts faster than qsort() */
    MAX_SCALE = 8   /* the entries still fit 32 bits */
};

typedef struct job {
    lk_suite_kind kind;
    lk_sparse *csr;
    lk_pattern pattern;
    lk_column_list *lists; /* one a piece */
} job;

void lk_column_list_add(lk_column_list *list, int64_t column) {
    if (list->count == list->capacity) {
        const int64_t capacity = 2 * list->capacity + 8 * (int64_t)PIECE;
        int32_t *larger = realloc(list->columns, (size_t)capacity * sizeof *larger);
        if (!larger) {
            list->failed = true;
            return;
        }
        list->columns = larger;
        list->capacity = capacity;
    }
    list->columns[list->count++] = (int32_t)column;
}

static int compare_columns(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* Returns how many are distinct. */
static int64_t sort_and_merge(int32_t *columns, int64_t count) {
    if (count > SHORT_ROW)
        qsort(columns, (size_t)count, sizeof *columns, compare_columns);
    for (int64_t i = 1; i < count; i++) {
        const int32_t column = columns[i];
        int64_t at = i;
        for (; at > 0 && columns[at - 1] > column; at--)
            columns[at] = columns[at - 1];
        columns[at] = column;
    }
    int64_t kept = 1;
    for (int64_t i = 1; i < count; i++)
        if (columns[i] != columns[kept - 1])
            columns[kept++] = columns[i];
    return kept;
}

static int64_t pieces(const lk_sparse *csr) {
    return lk_divide_up(csr->rows, PIECE);
}

/* Leaves each row's length where its end will be. */
static lk_status draw_piece(void *context, int64_t piece, int) {
    const job *work = context;
    int32_t *starts = work->csr->row_indices.data;
    lk_column_list list = {0};
    for (int64_t row = piece * PIECE; row < lk_min((piece + 1) * PIECE, work->csr->rows); row++) {
        const int64_t first = list.count;
        work->pattern.draw(&work->pattern, row, &list);
        if (list.count > first)
            list.count = first + sort_and_merge(list.columns + first, list.count - first);
        starts[row + 1] = (int32_t)(list.count - first);
    }
    work->lists[piece] = list;
    return list.failed ? LK_FAIL(LK_ERROR_MEMORY, "no memory for a matrix's rows") : LK_OK;
}

static void join_piece(void *context, int64_t piece, int) {
    const job *work = context;
    const int32_t *starts = work->csr->row_indices.data;
    const lk_column_list *list = &work->lists[piece];
    if (list->count)
        memcpy(lk_array_row(&work->csr->column_indices, starts[piece * PIECE]), list->columns,
               (size_t)list->count * sizeof *list->columns);
}

static double value_at(lk_suite_kind kind, int64_t row, int64_t column) {
    if (kind == LK_SUITE_LAPLACIAN)
        return row == column ? 6 : -1;
    if (kind == LK_SUITE_PATTERN)
        return 1;
    const uint32_t bits = lk_random_at(kind, row, column);
    if (kind == LK_SUITE_PROGRAM) /* mostly 1 and -1; the rest are prices and yields */
        return (bits & 1 ? 1 : -1) * ((bits >> 1) % 10 < 7 ? 1 : 1 + 0.35 * (bits >> 27));
    const double share = (bits + 0.5) * 0x1p-32;
    if (kind == LK_SUITE_CIRCUIT) /* conductances span decades */
        return (row == column ? 1 : -1) * share / (1 << bits % 16);
    return kind == LK_SUITE_RMAT ? share : 2 * share - 1;
}

static void value_piece(void *context, int64_t piece, int) {
    const job *work = context;
    const lk_sparse *csr = work->csr;
    const int32_t *starts = csr->row_indices.data, *columns = csr->column_indices.data;
    for (int64_t row = piece * PIECE; row < lk_min((piece + 1) * PIECE, csr->rows); row++)
        for (int64_t at = starts[row]; at < starts[row + 1]; at++) {
            const double value = value_at(work->kind, row, columns[at]);
            if (csr->values.type == LK_F32)
                ((float *)csr->values.data)[at] = (float)value;
            else
                ((double *)csr->values.data)[at] = value;
        }
}

static lk_status create_vector(lk_type type, int64_t length, lk_array *vector) {
    *vector = lk_array_vector(NULL, type, length);
    vector->data = lk_allocate((length + 1) * (int64_t)lk_type_size(type));
    return vector->data ? LK_OK : LK_ERROR_MEMORY;
}

lk_status lk_suite_set_values(lk_suite_kind kind, lk_type type, lk_sparse *csr) {
    if (type && type != LK_F32 && type != LK_F64)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the suite has no %s values", lk_type_name(type));
    free(csr->values.data);
    csr->values = (lk_array){0};
    if (!type)
        return LK_OK;
    LK_TRY(create_vector(type, csr->column_indices.shape[0], &csr->values));
    lk_parallel_for(lk_pool_default_threads(), pieces(csr), value_piece,
                    &(job){.kind = kind, .csr = csr});
    return LK_OK;
}

static lk_status gather(job *work) {
    lk_sparse *csr = work->csr;
    LK_TRY(create_vector(LK_S32, csr->rows + 1, &csr->row_indices));
    LK_TRY(lk_parallel_try(lk_pool_default_threads(), pieces(csr), draw_piece, work));
    int32_t *starts = csr->row_indices.data;
    starts[0] = 0;
    for (int64_t row = 0; row < csr->rows; row++)
        starts[row + 1] += starts[row];
    LK_TRY(create_vector(LK_S32, starts[csr->rows], &csr->column_indices));
    lk_parallel_for(lk_pool_default_threads(), pieces(csr), join_piece, work);
    return LK_OK;
}

lk_status lk_suite_create(lk_suite_kind kind, double scale, lk_type type, lk_sparse *csr) {
    *csr = (lk_sparse){0};
    if (!(scale > 0 && scale <= MAX_SCALE))
        return LK_FAIL(LK_ERROR_ARGUMENT, "the scale must be above 0 and at most %d", MAX_SCALE);
    job work = {.kind = kind, .csr = csr};
    LK_TRY(lk_pattern_prepare(kind, scale, &work.pattern));
    csr->rows = work.pattern.rows;
    csr->columns = work.pattern.columns;
    work.lists = lk_allocate_zeroed(pieces(csr) * (int64_t)sizeof *work.lists);
    lk_status status = work.lists ? gather(&work) : LK_ERROR_MEMORY;
    for (int64_t piece = 0; work.lists && piece < pieces(csr); piece++)
        free(work.lists[piece].columns);
    free(work.lists);
    free(work.pattern.tables);
    if (status == LK_OK)
        status = lk_suite_set_values(kind, type, csr);
    if (status != LK_OK)
        lk_suite_destroy(csr);
    return status;
}

void lk_suite_destroy(lk_sparse *csr) {
    free(csr->row_indices.data);
    free(csr->column_indices.data);
    free(csr->values.data);
    *csr = (lk_sparse){0};
}
