/* The matrix as a plan keeps it on the host: in slices for the tuned kernels, or else as CSR. */
#ifndef LK_SPMV_STORE_H
#define LK_SPMV_STORE_H

#include "spmv/slices/slices.h"

/* A checked matrix, already transposed if that was asked. */
typedef struct lk_spmv_setup {
    lk_sparse matrix;
    lk_array like; /* the vectors' type and memory */
    bool conjugate;
    bool once; /* it outlives the plan, which runs once */
    /* Then CSR of the vectors' type is used where it lies. If that is on a GPU, its indices are yet
     * to be checked; any other matrix is in host memory. */
    bool in_place;
    void *copies[3]; /* of arrays that were on a GPU */
} lk_spmv_setup;

/* Destroy the setup after a failure too. */
lk_status lk_spmv_setup_create(const lk_device *device, const lk_sparse *matrix,
                               const lk_array *like, const lk_spmv_options *options, bool once,
                               lk_spmv_setup *setup);
void lk_spmv_setup_destroy(lk_spmv_setup *setup);

typedef struct lk_spmv_store {
    int64_t rows, columns;
    lk_type type;
    bool conjugate;
    int threads;
    lk_spmv_pattern pattern;
    int64_t underflows;
    bool sliced;
    lk_spmv_slices slices;
    lk_sparse csr;
    void *csr_values; /* null if they are the caller's */
} lk_spmv_store;

/* Fills in a zeroed store. Destroy it after a failure too. */
lk_status lk_spmv_store_create(lk_spmv_store *store, const lk_spmv_setup *setup, bool sliced,
                               int threads);
void lk_spmv_store_destroy(lk_spmv_store *store);

/* Takes checked values from host memory. A failure changes nothing. */
lk_status lk_spmv_store_fill(lk_spmv_store *store, const lk_array *given);

void lk_spmv_store_describe(const lk_spmv_store *store, lk_spmv_description *description);

#endif
