/* Where a matrix's entries are: row by row, in order and without duplicates. It remembers which of
 * the caller's entries each came from, so that new values find their places. */
#ifndef LK_SPMV_PATTERN_H
#define LK_SPMV_PATTERN_H

#include "spmv/source.h"

typedef struct lk_spmv_pattern {
    int64_t rows, columns;
    int64_t given; /* the caller's entries */
    int64_t *starts;
    int32_t *indices; /* of columns */
    bool borrowed;    /* `indices` are the caller's, and must not be changed */
    /* For each entry, which of the caller's it is; no data if they are the same. One that stands
     * for duplicates has ~i instead. They are listed from `twins[i]` on, and the last is inverted
     * too. */
    lk_indices origins, twins;
} lk_spmv_pattern;

static inline lk_indices lk_spmv_pattern_starts(const lk_spmv_pattern *pattern) {
    return (lk_indices){pattern->starts, true};
}

static inline int64_t lk_spmv_pattern_origin(const lk_spmv_pattern *pattern, int64_t entry) {
    return pattern->origins.data ? lk_index(pattern->origins, entry) : entry;
}

/* Makes the pattern of a checked matrix in host memory; duplicates stay unless `merge` is set.
 * Destroy it after a failure too. */
lk_status lk_spmv_pattern_create(const lk_sparse *matrix, bool merge, int threads,
                                 lk_spmv_pattern *pattern);
void lk_spmv_pattern_destroy(lk_spmv_pattern *pattern);

/* The same, but each row keeps its entries as they came. */
lk_status lk_spmv_pattern_gather(const lk_sparse *matrix, int threads, lk_spmv_pattern *pattern);

/* Stops borrowing the indices, by copying them or by letting them go. */
lk_status lk_spmv_pattern_own_indices(lk_spmv_pattern *pattern, int threads);
void lk_spmv_pattern_drop_indices(lk_spmv_pattern *pattern);

/* Moves each column c to ranks[c], which is below `columns`. */
lk_status lk_spmv_pattern_rename(lk_spmv_pattern *pattern, const int32_t *ranks, int64_t columns,
                                 int threads);

/* The steps of those, from group.c and sort.c. */

/* Room for `count` numbers of the caller's entries. */
lk_status lk_spmv_pattern_allocate(const lk_spmv_pattern *pattern, int64_t count,
                                   lk_indices *indices);

/* Fills in the starts, indices and origins from CSC or COO, keeping the order within each row. */
lk_status lk_spmv_pattern_group(lk_spmv_pattern *pattern, const lk_sparse *matrix, int threads);

/* Sorts each row's indices and origins by index, and keeps the order of duplicates. */
lk_status lk_spmv_pattern_sort(lk_spmv_pattern *pattern, int threads);

#endif
