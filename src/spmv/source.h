/* A caller's matrix: checking it, and bringing it to the host. */
#ifndef LK_SPMV_SOURCE_H
#define LK_SPMV_SOURCE_H

#include "core/array.h"
#include "core/base.h"
#include "device/device.h"
#include "lockstep/spmv.h"

/* Integers in host memory, of 64 bits or 32. */
typedef struct lk_indices {
    void *data;
    bool wide;
} lk_indices;

/* The first element of a host vector, which may have no data. */
static inline void *lk_spmv_address(const lk_array *vector) {
    return (void *)((uintptr_t)vector->data + (uintptr_t)vector->offset);
}

static inline lk_indices lk_indices_of(const lk_array *array) {
    return (lk_indices){lk_spmv_address(array), array->type == LK_S64};
}

static inline int64_t lk_index(lk_indices indices, int64_t at) {
    return indices.wide ? ((const int64_t *)indices.data)[at] : ((const int32_t *)indices.data)[at];
}

static inline void lk_index_set(lk_indices indices, int64_t at, int64_t value) {
    if (indices.wide)
        ((int64_t *)indices.data)[at] = value;
    else
        ((int32_t *)indices.data)[at] = (int32_t)value;
}

/* The last of `count` rising indices that is at most `value`, as the first one is. */
int64_t lk_indices_search(lk_indices indices, int64_t count, int64_t value);

static inline int64_t lk_sparse_entries(const lk_sparse *matrix) {
    return (matrix->layout == LK_SPARSE_CSC ? matrix->row_indices : matrix->column_indices)
        .shape[0];
}

static inline int64_t lk_sparse_bytes(const lk_sparse *m) {
    return lk_array_bytes(&m->row_indices) + lk_array_bytes(&m->column_indices) +
           lk_array_bytes(&m->values);
}

/* The same arrays, seen as the transposed matrix. */
lk_sparse lk_sparse_transposed(const lk_sparse *matrix);

/* An array is a dense vector of this length, which may be 0. Its type is not looked at. */
lk_status lk_spmv_check_vector(const lk_array *vector, const char *role, int64_t length);

/* Vectors can have this type. */
lk_status lk_spmv_check_type(lk_type type, const char *role);

/* `values` suit a matrix of this many entries, for vectors of this type. */
lk_status lk_spmv_check_values(const lk_array *values, int64_t entries, lk_type type);

/* Checks all that can be without reading the matrix's arrays. */
lk_status lk_sparse_check_shapes(const lk_sparse *matrix, lk_type type);

/* x and y suit a product with a matrix of this size. */
lk_status lk_spmv_check_vectors(const lk_array *x, const lk_array *y, int64_t rows, int64_t columns,
                                lk_type type);

/* Both of those pass, for the type of x. `options` may be null. */
lk_status lk_spmv_check_product(const lk_sparse *matrix, const lk_spmv_options *options,
                                const lk_array *x, const lk_array *y);

/* Checks a caller's scales, which may be null, and gives those that apply. */
lk_status lk_spmv_check_scales(const lk_spmv_scales *given, lk_type type, lk_spmv_scales *scales);

static inline bool lk_spmv_reads_y(const lk_spmv_scales *scales) {
    return scales->beta != 0 || scales->beta_imaginary != 0;
}

static inline bool lk_spmv_is_scaled(const lk_spmv_scales *scales) {
    return scales->alpha != 1 || scales->alpha_imaginary != 0 || lk_spmv_reads_y(scales);
}

/* Checks the indices of a matrix that has passed that, and is in host memory. */
lk_status lk_sparse_check_indices(const lk_sparse *matrix, int threads);

/* If a checked vector is on a GPU, changes it to a host copy, and sets `*copy` to what to free. */
lk_status lk_spmv_bring_to_host(const lk_device *device, lk_array *vector, void **copy);

enum {
    /* Entries and rows that a thread takes at a time: tens of microseconds of work. */
    LK_SPMV_PIECE = 1 << 15
};

/* Pieces of about equal work, counting rows and entries alike: how many there are, and the row that
 * starts one. The piece after the last starts at `rows`. */
int64_t lk_spmv_count_pieces(lk_indices starts, int64_t rows);
int64_t lk_spmv_piece_start(lk_indices starts, int64_t rows, int64_t piece);

#endif
