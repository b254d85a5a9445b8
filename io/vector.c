/* Knowing a vector's file by its contents, and taking one from Matrix Market. */
#include "vector.h"

#include "core/base.h"
#include "market.h"
#include "npy.h"

#include <inttypes.h>

static lk_status spread(const lk_market *m, const lk_stream *stream, lk_table *values) {
    const lk_table *t = &m->entries;
    const int64_t length = m->rows * m->columns;
    values->sizes[0] = lk_max(m->parts, 1) * (int64_t)sizeof(double);
    values->most = length;
    LK_TRY(lk_table_reserve(values, stream, length));
    values->count = length;
    double *to = memset(values->fields[0], 0, (size_t)(length * values->sizes[0]));
    const double *from = t->fields[LK_MARKET_VALUES];
    const int32_t *indices = t->fields[m->columns == 1 ? LK_MARKET_ROWS : LK_MARKET_COLUMNS];
    for (int64_t i = 0; i < t->count; i++) {
        double *value = to + (m->is_array ? i : indices[i]) * lk_max(m->parts, 1);
        for (int part = 0; part < lk_max(m->parts, 1); part++) {
            const double stored = m->parts ? from[i * m->parts + part] : 1;
            value[part] = m->is_array ? stored : value[part] + stored;
        }
    }
    return LK_OK;
}

static lk_status read_market(lk_text *text, const lk_device *device, lk_market *m,
                             lk_table *values) {
    LK_TRY(lk_market_read_header(text, m));
    if (m->rows != 1 && m->columns != 1)
        return LK_FAIL(LK_ERROR_FILE,
                       "a vector has one row or one column, not %" PRId64 "x%" PRId64, m->rows,
                       m->columns);
    LK_TRY(lk_market_read_entries(text, device, m));
    LK_TRY(lk_market_check_memory(m));
    return spread(m, text->stream, values);
}

static lk_status read_vector(lk_text *text, const lk_device *device, lk_table *values) {
    if (memcmp(text->stream->head, LK_NPY_SIGNATURE, LK_NPY_MAGIC_BYTES) == 0)
        return lk_vector_read_npy(text->stream, values);
    bool is_market;
    LK_TRY(lk_market_find_banner(text, &is_market));
    if (!is_market)
        return lk_vector_read_text(text, device, values);
    lk_market market = {0};
    const lk_status status = read_market(text, device, &market, values);
    lk_table_free(&market.entries);
    return status;
}

lk_status lk_vector_read_file(const char *path, const lk_device *device, lk_array *vector,
                              bool *unended) {
    if (!vector)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the vector to read into is missing");
    *vector = (lk_array){0};
    lk_text text;
    lk_table values = {.most = -1};
    lk_status status = lk_text_open(path, LK_MARKET_EXTENSIONS, &text);
    if (status == LK_OK)
        status = read_vector(&text, device, &values);
    if (status == LK_OK)
        *vector = lk_array_vector(
            values.fields[0], values.sizes[0] == sizeof(double) ? LK_F64 : LK_C128, values.count);
    else
        lk_table_free(&values);
    *unended = text.unended;
    return lk_text_close(&text, status);
}

lk_status lk_vector_read(const char *path, const lk_device *device, lk_array *vector) {
    bool unended;
    return lk_vector_read_file(path, device, vector, &unended);
}
