/* Draws a case's matrix: its entries by rows, and then in the layout that is asked for. */
#include "bench/spmv_family.h"

#include "bench/suite_rows.h"
#include "core/base.h"

#include <stdlib.h>

enum {
    BAND = 6000,
    STRETCH = 150,   /* rows that are alike; it is no multiple of a slice */
    BUSY_APART = 32, /* columns, where their use is skewed */
    LONG_ROWS = 6
};

/* Rows, then columns, as the product sees them. */
typedef struct entries {
    lk_column_list axes[2];
} entries;

static void add(entries *list, int64_t row, int64_t column) {
    lk_column_list_add(&list->axes[0], row);
    lk_column_list_add(&list->axes[1], column);
}

static void draw_diagonals(const lk_case *c, int64_t row, int run, entries *list) {
    const lk_spmv_case *s = &c->options.spmv;
    for (int64_t i = 0; i < (int64_t)s->length * run; i++) {
        const int64_t step = i / run - s->length / 2;
        const int64_t column = row + step * llabs(step) * run + i % run;
        if (column >= 0 && column < c->columns && (!s->ragged || lk_random_at(1, row, i) % 16))
            add(list, row, column);
    }
}

/* The range is cut into as many parts as there are runs, so they are in order and distinct. */
static void draw_row(const lk_case *c, int64_t row, entries *list) {
    const lk_spmv_case *s = &c->options.spmv;
    const uint32_t stretch = lk_random_at(2, row / STRETCH, 0);
    const bool mixed = s->spread == LK_SPREAD_MIXED;
    lk_spmv_spread spread = mixed ? (lk_spmv_spread)(stretch % LK_SPREAD_MIXED) : s->spread;
    const int run = mixed ? 1 + (int)(stretch >> 8) % 4 : (int)lk_max(s->run, 1);
    int64_t count = s->ragged ? (int64_t)lk_random_at(3, row, 0) % (s->length + 1) : s->length;
    const int64_t from_end = c->rows - 1 - row, apart = lk_divide_up(c->rows, LONG_ROWS);
    if (s->longest && from_end % apart == 0) {
        count = s->longest >> from_end / apart;
        spread = spread == LK_SPREAD_DIAGONALS ? LK_SPREAD_ANYWHERE : spread;
    } else if (s->gaps && (stretch >> 16) % 3 == 0) {
        return;
    }
    if (spread == LK_SPREAD_DIAGONALS) {
        draw_diagonals(c, row, run, list);
        return;
    }
    int64_t width = c->columns, first = 0;
    if (spread == LK_SPREAD_BAND) {
        width = lk_min(BAND, c->columns);
        first = (c->columns - width) * row / lk_max(c->rows - 1, 1);
    } else if (spread == LK_SPREAD_ANYWHERE) { /* so that neighbouring rows are far apart */
        width = lk_clamp(2 * count * run, c->columns / 4, c->columns);
        first = lk_random_at(5, row, 0) % (c->columns - width + 1);
    }
    count = lk_min(count, width / run);
    for (int64_t i = 0; i < count; i++) {
        const int64_t low = width * i / count, room = width * (i + 1) / count - low - run + 1;
        int64_t place = lk_random_at(4, row, i) % room;
        if (spread == LK_SPREAD_SKEWED && lk_random_at(6, row, i) % 8)
            place -= place % BUSY_APART;
        for (int j = 0; j < run; j++)
            add(list, row, first + low + place + j);
    }
}

static void make_a_mess(entries *list) {
    for (int64_t i = 0, count = list->axes[0].count; i < count; i += 1 + lk_random_at(7, i, 0) % 9)
        for (uint32_t copy = 0; copy <= (i % 5 == 0); copy++)
            add(list, list->axes[0].columns[i], list->axes[1].columns[i]);
    for (int axis = 0; axis < 2; axis++)
        for (int64_t i = 1; i < list->axes[axis].count; i++) {
            int32_t *indices = list->axes[axis].columns;
            const int64_t other = lk_random_at(8, i, 0) % (i + 1);
            const int32_t index = indices[i];
            indices[i] = indices[other];
            indices[other] = index;
        }
}

/* A stable sort by counting. `starts` first holds each group's end. */
static void group(const lk_column_list *majors, const lk_column_list *minors,
                  const lk_array *starts, const lk_array *indices) {
    memset(starts->data, 0, (size_t)starts->shape[0] * lk_type_size(starts->type));
    for (int64_t i = 0; i < majors->count; i++)
        lk_vector_set(starts, majors->columns[i], lk_vector_get(starts, majors->columns[i]) + 1);
    for (int64_t i = 1; i < starts->shape[0]; i++)
        lk_vector_set(starts, i, lk_vector_get(starts, i) + lk_vector_get(starts, i - 1));
    for (int64_t i = majors->count - 1; i >= 0; i--) {
        const double at = creal(lk_vector_get(starts, majors->columns[i])) - 1;
        lk_vector_set(starts, majors->columns[i], at);
        lk_vector_set(indices, (int64_t)at, minors->columns[i]);
    }
}

static lk_status arrange(const lk_case *c, const entries *list, lk_sparse *m) {
    const lk_spmv_case *s = &c->options.spmv;
    const bool turned = s->options.transpose;
    const lk_column_list *rows = &list->axes[turned], *columns = &list->axes[!turned];
    if (rows->failed || columns->failed)
        return LK_FAIL(LK_ERROR_MEMORY, "no memory for a matrix's entries");
    *m = (lk_sparse){s->layout, .rows = turned ? c->columns : c->rows,
                     .columns = turned ? c->rows : c->columns};
    LK_TRY(lk_vector_create(s->wide_rows ? LK_S64 : LK_S32,
                            s->layout == LK_SPARSE_CSR ? m->rows + 1 : rows->count,
                            &m->row_indices));
    LK_TRY(lk_vector_create(s->wide_columns ? LK_S64 : LK_S32,
                            s->layout == LK_SPARSE_CSC ? m->columns + 1 : rows->count,
                            &m->column_indices));
    if (s->layout == LK_SPARSE_CSR)
        group(rows, columns, &m->row_indices, &m->column_indices);
    if (s->layout == LK_SPARSE_CSC)
        group(columns, rows, &m->column_indices, &m->row_indices);
    for (int64_t i = 0; s->layout == LK_SPARSE_COO && i < rows->count; i++) {
        lk_vector_set(&m->row_indices, i, rows->columns[i]);
        lk_vector_set(&m->column_indices, i, columns->columns[i]);
    }
    if (s->distinct == LK_VALUES_NONE)
        return LK_OK;
    LK_TRY(lk_vector_create(s->value_type ? s->value_type : c->type, rows->count, &m->values));
    memset(m->values.data, 0, (size_t)rows->count * lk_type_size(m->values.type));
    lk_spmv_draw_values(c, 0, m);
    return LK_OK;
}

void lk_spmv_draw_values(const lk_case *c, uint32_t seed, const lk_sparse *matrix) {
    const lk_spmv_case *s = &c->options.spmv;
    /* Doubles get a bit that a float would lose. */
    const double unit =
        lk_is_double(c->type) && lk_is_double(matrix->values.type) ? 1 + 0x1p-24 : 1;
    for (lk_entry e = {0}; lk_entry_next(matrix, &s->options, &e);) {
        const uint32_t bits = s->distinct == LK_VALUES_BY_DIAGONAL
                                  ? lk_random_at(seed, e.column - e.row, 0)
                                  : lk_random_at(seed, e.count, 1);
        const int code = (int)((s->distinct > 0 ? bits % s->distinct + seed : bits) % 1024);
        const int size = code / 2 + 1;
        lk_vector_set(&matrix->values, e.count - 1,
                      ((code % 2 ? -size : size) * unit + (code % 7 - 3) * I) / 64);
    }
}

lk_status lk_spmv_draw(const lk_case *c, lk_sparse *matrix) {
    const lk_spmv_case *s = &c->options.spmv;
    if (s->scale > 0)
        return lk_suite_create(s->kind, s->scale, c->type, matrix);
    *matrix = (lk_sparse){0};
    entries list = {0};
    for (int64_t row = 0; row < c->rows; row++)
        draw_row(c, row, &list);
    if (s->messy && !list.axes[0].failed && !list.axes[1].failed)
        make_a_mess(&list);
    const lk_status status = arrange(c, &list, matrix);
    free(list.axes[0].columns);
    free(list.axes[1].columns);
    return status;
}
