/* From the entries that a Matrix Market file stores to all those that it stands for. */
#include "market.h"

#include "core/base.h"
#include "image.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SHARES = 64 /* of the entries, for threads to take */
};

lk_sparse lk_market_coordinates(const lk_market *market) {
    const lk_table *t = &market->entries;
    lk_sparse coo = {LK_SPARSE_COO, market->rows, market->columns,
                     .row_indices = lk_array_vector(t->fields[LK_MARKET_ROWS], LK_S32, t->count),
                     .column_indices =
                         lk_array_vector(t->fields[LK_MARKET_COLUMNS], LK_S32, t->count)};
    if (market->parts)
        coo.values = lk_array_vector(t->fields[LK_MARKET_VALUES],
                                     market->parts == 2 ? LK_C128 : LK_F64, t->count);
    return coo;
}

/* An array goes down each column: from the top, the diagonal or, if skew, from below that. */
static lk_status index_array(lk_market *m) {
    lk_table *t = &m->entries;
    const int64_t bytes = (t->capacity << t->doubled) * (int64_t)sizeof(int32_t);
    int32_t *rows = t->fields[LK_MARKET_ROWS] = lk_buffer_allocate(bytes);
    int32_t *columns = t->fields[LK_MARKET_COLUMNS] = lk_buffer_allocate(bytes);
    if (!rows || !columns)
        return LK_ERROR_MEMORY;
    double *values = t->fields[LK_MARKET_VALUES];
    const double *value = values, *end = values + t->count * m->parts;
    const int last = m->parts - 1;
    int64_t kept = 0;
    for (int32_t column = 0; value < end; column++) {
        int32_t row = t->doubled ? column + (m->symmetry == LK_MARKET_SKEW) : 0;
        if (row == column)
            LK_TRY(lk_market_check_diagonal(m, row, value));
        for (; row < m->rows; row++, value += m->parts) {
            rows[kept] = row;
            columns[kept] = column;
            values[kept * m->parts] = value[0];
            values[kept * m->parts + last] = value[last];
            kept += value[0] != 0 || value[last] != 0;
        }
    }
    t->count = kept;
    return LK_OK;
}

typedef struct mirror {
    const lk_market *market;
    int32_t *rows, *columns;
    int64_t count, above[SHARES], below[SHARES], first[SHARES];
} mirror;

static lk_status count_share(void *context, int64_t share, int) {
    mirror *m = context;
    int64_t above = 0, below = 0;
    for (int64_t i = m->count * share / SHARES, end = m->count * (share + 1) / SHARES; i < end;
         i++) {
        above += m->rows[i] < m->columns[i];
        below += m->rows[i] > m->columns[i];
    }
    m->above[share] = above;
    m->below[share] = below;
    return LK_OK;
}

static lk_status mirror_share(void *context, int64_t share, int) {
    const mirror *m = context;
    const int parts = m->market->parts;
    const lk_market_symmetry symmetry = m->market->symmetry;
    double *values = m->market->entries.fields[LK_MARKET_VALUES];
    int64_t to = m->first[share];
    for (int64_t i = m->count * share / SHARES, end = m->count * (share + 1) / SHARES; i < end;
         i++) {
        if (m->rows[i] == m->columns[i])
            continue;
        m->rows[to] = m->columns[i];
        m->columns[to] = m->rows[i];
        if (parts)
            values[to * parts] = values[i * parts] * (symmetry == LK_MARKET_SKEW ? -1 : 1);
        if (parts == 2)
            values[2 * to + 1] = values[2 * i + 1] * (symmetry == LK_MARKET_SYMMETRIC ? 1 : -1);
        to++;
    }
    return LK_OK;
}

static int compare_indices(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static lk_status find_pair(const lk_sparse *csr) {
    const int64_t *starts = csr->row_indices.data;
    const int32_t *columns = csr->column_indices.data;
    for (int32_t row = 0; row < csr->rows; row++) {
        for (int64_t i = starts[row]; i < starts[row + 1] && columns[i] < row; i++) {
            const int32_t other = columns[i];
            if (bsearch(&row, columns + starts[other], (size_t)(starts[other + 1] - starts[other]),
                        sizeof row, compare_indices))
                return LK_FAIL(LK_ERROR_FILE,
                               "it stores both (%d, %d) and (%d, %d), which its symmetry would "
                               "count twice; if it holds the whole matrix, change the banner's "
                               "symmetry to general",
                               row + 1, other + 1, other + 1, row + 1);
        }
    }
    return LK_OK;
}

/* Entries may lie on either side of the diagonal, but one with its image has two readings. */
static lk_status refuse_pairs(const lk_device *device, const lk_market *market) {
    lk_sparse stored = lk_market_coordinates(market), csr;
    stored.values = (lk_array){0};
    LK_TRY(lk_sparse_compress(device, &stored, &csr));
    const lk_status status = find_pair(&csr);
    lk_sparse_destroy(&csr);
    return status;
}

lk_status lk_market_expand(const lk_device *device, lk_market *market) {
    lk_table *t = &market->entries;
    if (market->is_array)
        LK_TRY(index_array(market));
    if (market->symmetry == LK_MARKET_GENERAL)
        return LK_OK;
    mirror m = {market, t->fields[LK_MARKET_ROWS], t->fields[LK_MARKET_COLUMNS], .count = t->count};
    LK_TRY(lk_device_share_work(device, SHARES, count_share, &m));
    int64_t above = 0, below = 0;
    for (int i = 0; i < SHARES; above += m.above[i], below += m.below[i++])
        m.first[i] = t->count + above + below;
    if (above && below)
        LK_TRY(refuse_pairs(device, market));
    t->count += above + below;
    return lk_device_share_work(device, SHARES, mirror_share, &m);
}
