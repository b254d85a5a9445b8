/* What an SpMV plan asks of the host's body and of the GPU's. */
#ifndef LK_SPMV_BODY_H
#define LK_SPMV_BODY_H

#include "device/plan.h"
#include "spmv/store.h"

/* A run's checked arguments. There is at least one row. */
typedef struct lk_spmv_arrays {
    const lk_array *x, *y;
    lk_spmv_scales scales;
} lk_spmv_arrays;

/* They take an lk_spmv_setup and lk_spmv_arrays. The state of each starts with its lk_spmv_store.
 */
extern const lk_body lk_spmv_host_body, lk_spmv_gpu_body;

/* Sends a GPU body the values that its store has just been given. */
lk_status lk_spmv_gpu_refresh(void *state);

#endif
