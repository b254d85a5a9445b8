/* Graphs that are stored as matrices: Matrix Market in either form, and npy. */
#include "file.h"

#include "../image.h"
#include "../market.h"
#include "../npy.h"
#include "core/base.h"

#include <inttypes.h>
#include <stdlib.h>

static void describe_dense(lk_graph_file *f, lk_type type, bool by_columns) {
    const int64_t n = f->names.nodes, size = (int64_t)lk_type_size(type);
    lk_array *matrix = &f->contents.graph.matrix;
    *matrix = lk_array_image(f->edges.fields[LK_WEIGHT], type, n, n);
    matrix->strides[by_columns] = n * size;
    matrix->strides[!by_columns] = size;
}

/* The table has room for the whole array. Columns move to their places from the last one back. */
static void mirror_array(const lk_market *m) {
    double *values = m->entries.fields[LK_MARKET_VALUES];
    const int64_t n = m->rows, skew = m->symmetry == LK_MARKET_SKEW;
    for (int64_t column = n - 1, stored = m->entries.count; column >= 0; column--) {
        const int64_t length = n - column - skew;
        stored -= length;
        memmove(values + column * (n + 1) + skew, values + stored, (size_t)length * sizeof *values);
    }
    for (int64_t column = 0; column < n; column++)
        for (int64_t row = 0; row < column + skew; row++)
            values[column * n + row] =
                row == column ? 0 : values[row * n + column] * (skew ? -1 : 1);
}

static lk_status read_market(lk_graph_reading *r, lk_market *m) {
    LK_TRY(lk_market_read_header(&r->text, m));
    if (m->rows != m->columns)
        return LK_FAIL(LK_ERROR_FILE, "a graph's matrix is square, not %" PRId64 "x%" PRId64,
                       m->rows, m->columns);
    if (m->field == LK_MARKET_COMPLEX && (m->is_array || !r->options.unweighted))
        return LK_FAIL(LK_ERROR_FILE, "complex values are no weights%s",
                       m->is_array ? "" : "; --unweighted ignores them");
    lk_table *t = &m->entries;
    LK_TRY(lk_graph_check_size(m->rows, lk_table_bytes(t, t->most)));
    LK_TRY(lk_market_read_entries(&r->text, r->device, m));
    if (!m->is_array)
        return lk_market_expand(r->device, m);
    if (m->symmetry != LK_MARKET_GENERAL) {
        LK_TRY(lk_table_reserve(t, r->text.stream, m->rows));
        mirror_array(m);
    }
    return LK_OK;
}

lk_status lk_graph_read_market(lk_graph_reading *r) {
    lk_graph_file *f = r->file;
    lk_market m = {0};
    const lk_status status = read_market(r, &m);
    f->edges = m.entries;
    f->names.first = 1;
    f->names.nodes = m.rows;
    f->fractional = m.field != LK_MARKET_INTEGER;
    if (m.parts)
        (void)snprintf(f->weights, sizeof f->weights, "its values");
    if (m.is_array && status == LK_OK)
        describe_dense(f, LK_F64, true);
    return status;
}

/* 0 for a type that the library lacks. */
static lk_type find_type(const char *code) {
    static const struct {
        char code[3];
        lk_type type;
    } types[] = {{"b1", LK_U8},  {"u1", LK_U8},  {"u2", LK_U16}, {"i2", LK_S16},
                 {"i4", LK_S32}, {"i8", LK_S64}, {"f4", LK_F32}, {"f8", LK_F64}};
    for (int i = 0; i < LK_COUNT(types); i++)
        if (strcmp(code, types[i].code) == 0)
            return types[i].type;
    return 0;
}

lk_status lk_graph_read_npy(lk_graph_reading *r) {
    lk_graph_file *f = r->file;
    lk_npy_array array;
    LK_TRY(lk_npy_start(r->text.stream, &array));
    const int64_t *shape = array.header.shape, n = shape[0];
    if (array.header.rank != 2 || shape[1] != n || n < 0 || n > LK_SPARSE_MAX_SIDE)
        return LK_FAIL(LK_ERROR_FILE, "a graph's array is square, not of shape %s%s",
                       array.header.shape_text,
                       array.header.rank == 2 && (shape[1] == 2 || shape[1] == 3)
                           ? "; save a list of edges as text"
                           : "");
    if (array.parts == 2)
        return LK_FAIL(LK_ERROR_FILE, "complex values are no weights");
    const lk_type stored = find_type(array.header.code), type = stored ? stored : LK_F64;
    lk_table values = {{(int64_t)lk_type_size(type)}, .most = n * n, .capacity = n * n + 1};
    LK_TRY(lk_graph_check_size(n, lk_table_bytes(&values, values.most)));
    f->edges.fields[LK_WEIGHT] = values.fields[0] =
        lk_buffer_allocate(values.capacity * values.sizes[0]);
    if (!values.fields[0])
        return LK_ERROR_MEMORY;
    LK_TRY(lk_npy_read_values(r->text.stream, &array, !stored, &values));
    f->names.nodes = n;
    f->fractional = array.samples.number == LK_NUMBER_FLOAT;
    (void)snprintf(f->weights, sizeof f->weights, "its values");
    describe_dense(f, type, array.header.fortran);
    return LK_OK;
}
