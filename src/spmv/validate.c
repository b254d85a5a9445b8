/* Checking a matrix's indices. A quick pass finds whether a piece is sound, and only then a slow
 * one finds what is not. */
#include "spmv/source.h"

#include "cpu/pool.h"

#include <inttypes.h>

typedef struct axis {
    lk_indices indices;
    int64_t count;
    int64_t size;
    const char *name;
} axis;

enum {
    PIECE = 4 * LK_SPMV_PIECE
};

static bool are_below(lk_indices indices, int64_t first, int64_t end, int64_t size) {
    /* An index that is negative or too large sets the top bit of one of two terms. */
    uint64_t wide = 0;
    uint32_t narrow = 0;
    const uint64_t last = (uint64_t)size - 1;
    if (indices.wide)
        for (const uint64_t *all = indices.data; first < end; first++)
            wide |= all[first] | (last - all[first]);
    else
        for (const uint32_t *all = indices.data; first < end; first++)
            narrow |= all[first] | ((uint32_t)last - all[first]);
    return !(wide >> 63 | narrow >> 31);
}

static lk_status check_positions(void *context, int64_t piece, int) {
    const axis *a = context;
    int64_t at = piece * PIECE;
    if (are_below(a->indices, at, lk_min(at + PIECE, a->count), a->size))
        return LK_OK;
    while (at < a->count - 1 && are_below(a->indices, at, at + 1, a->size))
        at++;
    return LK_FAIL(LK_ERROR_ARGUMENT,
                   "entry %" PRId64 " has %s index %" PRId64 ", but the matrix has %" PRId64
                   " %ss, counted from 0",
                   at, a->name, lk_index(a->indices, at), a->size, a->name);
}

static lk_status check_starts(void *context, int64_t piece, int) {
    const axis *a = context;
    for (int64_t at = piece * PIECE; at < lk_min((piece + 1) * PIECE, a->size); at++)
        if (lk_index(a->indices, at + 1) < lk_index(a->indices, at))
            return LK_FAIL(LK_ERROR_ARGUMENT,
                           "%s %" PRId64 " starts at %" PRId64 " but ends at %" PRId64, a->name, at,
                           lk_index(a->indices, at), lk_index(a->indices, at + 1));
    return LK_OK;
}

static lk_status check_axis(axis a, bool compressed, int threads) {
    if (!compressed)
        return lk_parallel_try(threads, lk_divide_up(a.count, PIECE), check_positions, &a);
    if (lk_index(a.indices, 0) != 0 || lk_index(a.indices, a.size) != a.count)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "the %s starts run from %" PRId64 " to %" PRId64
                       ", but must run from 0 to the number of entries, %" PRId64,
                       a.name, lk_index(a.indices, 0), lk_index(a.indices, a.size), a.count);
    return lk_parallel_try(threads, lk_divide_up(a.size, PIECE), check_starts, &a);
}

lk_status lk_sparse_check_indices(const lk_sparse *m, int threads) {
    const int64_t entries = lk_sparse_entries(m);
    LK_TRY(check_axis((axis){lk_indices_of(&m->row_indices), entries, m->rows, "row"},
                      m->layout == LK_SPARSE_CSR, threads));
    return check_axis((axis){lk_indices_of(&m->column_indices), entries, m->columns, "column"},
                      m->layout == LK_SPARSE_CSC, threads);
}
