/* Products of a sparse matrix and a vector: y = alpha A x + beta y.
 *
 * A plan stores the matrix in fewer bytes than CSR, without loss. On one device and instruction set
 * it gives the same bits on every run and for any number of threads. Only stored entries are
 * multiplied, so an infinite x reaches only the rows that have an entry in its column. */
#ifndef LOCKSTEP_SPMV_H
#define LOCKSTEP_SPMV_H

#include "lockstep/device.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LK_SPARSE_MAX_SIDE 2147483600 /* most rows, and most columns; entries may exceed 2^31 */

typedef enum lk_sparse_layout {
    LK_SPARSE_CSR = 0, /* `row_indices` has rows + 1 starts, rising from 0 to the entries */
    LK_SPARSE_CSC,     /* `column_indices` has columns + 1 such starts */
    LK_SPARSE_COO      /* both have an index for each entry */
} lk_sparse_layout;

/* Describes a sparse matrix and owns nothing. Its arrays are dense vectors, as lk_array_vector()
 * describes them, in host or device memory; one of length 0 needs no data. Indices count from 0 and
 * are LK_S32 or LK_S64. Entries may come in any order, and duplicates add up. */
typedef struct lk_sparse {
    lk_sparse_layout layout;
    int64_t rows, columns; /* either may be 0 */
    lk_array row_indices, column_indices;
    lk_array values; /* LK_F32, LK_F64, LK_C64 or LK_C128; or left zeroed, for entries of 1 */
} lk_sparse;

/* Makes a CSR copy in host memory, with each row in order and duplicates added up. Starts are
 * LK_S64 and columns LK_S32. Values keep their type; a matrix without any gets LK_F64 ones. A null
 * `device` means the calling thread alone. Free the copy with lk_sparse_destroy(), which takes a
 * zeroed one too. */
LK_API lk_status lk_sparse_compress(const lk_device *device, const lk_sparse *matrix,
                                    lk_sparse *csr);
LK_API void lk_sparse_destroy(lk_sparse *csr);

typedef struct lk_spmv_options {
    bool transpose;
    bool conjugate; /* each value; with `transpose`, that gives the adjoint */
} lk_spmv_options;

/* A null pointer means alpha 1 and beta 0. With beta 0, y is never read. The imaginary parts must
 * be 0 for real vectors. They are all rounded to the vectors' precision. */
typedef struct lk_spmv_scales {
    double alpha, beta;
    double alpha_imaginary, beta_imaginary;
} lk_spmv_scales;

typedef struct lk_spmv_plan lk_spmv_plan;

/* Checks and copies `matrix`, for vectors with the type of `like` and in its memory; its shape is
 * not looked at. The type is one that values can have, and complex if they are. Values are rounded
 * to it, and one that overflows is an error. `options` may be null.
 *
 * Arrays on a GPU are read after the work on the default stream. One thread uses a plan at a time;
 * different plans run side by side. lk_spmv_plan_destroy() takes null too. */
LK_API lk_status lk_spmv_plan_create(const lk_device *device, const lk_sparse *matrix,
                                     const lk_array *like, const lk_spmv_options *options,
                                     lk_spmv_plan **plan);
LK_API void lk_spmv_plan_destroy(lk_spmv_plan *plan);

/* The device that the plan runs on. It lasts as long as the plan. */
LK_API const lk_device *lk_spmv_plan_device(const lk_spmv_plan *plan);

/* Gives the plan new values: one for each entry of the matrix that it was made from, in that order,
 * or a zeroed array for ones. It waits for the plan's last run. If they are refused, the plan keeps
 * its old ones; if its GPU then fails or is full, runs fail until an update succeeds. */
LK_API lk_status lk_spmv_plan_update(lk_spmv_plan *plan, const lk_array *values);

/* `x` and `y` are separate dense vectors of the plan's type. A plan for host vectors on a GPU takes
 * that GPU's vectors too. */
LK_API lk_status lk_spmv_run(lk_spmv_plan *plan, const lk_array *x, const lk_array *y,
                             const lk_spmv_scales *scales, const lk_run *run);

/* One product, which has finished when this returns. Untransposed CSR with values of the vectors'
 * type is checked and multiplied where it lies; any other matrix is first copied to that form. The
 * last bits may differ from a plan's. If `used` is not null, it is told which device ran. */
LK_API lk_status lk_spmv(const lk_device *device, const lk_sparse *matrix, const lk_array *x,
                         const lk_array *y, const lk_spmv_options *options,
                         const lk_spmv_scales *scales, const lk_run *run, lk_device_info *used);

/* How a plan stores each slice of 32 rows. The words name the values in order. */
typedef enum lk_spmv_column_code {
    LK_SPMV_COLUMNS_IMPLIED, /* the entries lie on diagonals */
    LK_SPMV_COLUMNS_16_BIT,
    LK_SPMV_COLUMNS_32_BIT,
    LK_SPMV_COLUMN_CODES
} lk_spmv_column_code;
#define LK_SPMV_COLUMN_WORDS "implied|16-bit|32-bit"

typedef enum lk_spmv_value_code {
    LK_SPMV_VALUES_SHARED,     /* all rows have the same ones, as in a pattern or a stencil */
    LK_SPMV_VALUES_DICTIONARY, /* a byte each */
    LK_SPMV_VALUES_FULL,
    LK_SPMV_VALUE_CODES
} lk_spmv_value_code;
#define LK_SPMV_VALUE_WORDS "shared|dictionary|full"

typedef struct lk_spmv_description {
    int64_t rows, columns; /* the lengths of y and x */
    int64_t entries;       /* after adding up duplicates */
    int64_t bytes;         /* of the matrix, that a product reads */
    /* Entries by how they are stored. Plain CSR, which "reference" and the basic variant use,
     * counts as 32-bit and full. */
    int64_t by_columns[LK_SPMV_COLUMN_CODES], by_values[LK_SPMV_VALUE_CODES];
    int64_t in_blocks;    /* entries that share an index with neighbours in their row */
    int64_t in_long_rows; /* entries of rows that are spread over lanes, or cut into segments */
    bool reordered;       /* x is first put in order of use, so that busy columns stay in cache */
    int64_t underflows;   /* values that rounding to the plan's type left zero or subnormal */
} lk_spmv_description;

LK_API void lk_spmv_plan_describe(const lk_spmv_plan *plan, lk_spmv_description *description);

/* How y compares with the reference's. A row of k entries is allowed an error of
 * (k + 2) epsilon (|A||x|), plus underflow, where epsilon is that of the vectors' type. With scales
 * that is (k + 4) epsilon (|alpha||A||x| + |beta||y|). */
typedef struct lk_spmv_difference {
    int64_t wrong;     /* rows with more than that */
    int64_t worst_row; /* the one with the largest share of its allowance; -1 if all are exact */
    double worst;      /* that share */
} lk_spmv_difference;

/* `old_y` is what beta scaled, and may be null if that is 0. The vectors are in host memory. */
LK_API lk_status lk_spmv_compare(const lk_sparse *matrix, const lk_spmv_options *options,
                                 const lk_array *x, const lk_array *y, const lk_spmv_scales *scales,
                                 const lk_array *old_y, lk_spmv_difference *difference);

#ifdef __cplusplus
}
#endif
#endif
