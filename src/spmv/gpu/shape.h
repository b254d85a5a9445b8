/* How the product on slices is laid over a GPU, and the source of each program. */
#ifndef LK_SPMV_GPU_SHAPE_H
#define LK_SPMV_GPU_SHAPE_H

#include "gpu/gpu.h"
#include "spmv/slices/slices.h"

typedef struct lk_spmv_shape {
    int bundles; /* in a group */
    int groups;  /* that a unit should hold at once */
    int slots;   /* of work in a bundle, at most */
    /* Steps whose loads are under way together, an even number: in general, in runs, in a stack. */
    int batch, run_batch, stack_batch;
} lk_spmv_shape;

/* Whether much of a large matrix's time goes to gathers that neighbouring slices would share. */
bool lk_spmv_shares_gathers(const lk_spmv_slices *slices, const lk_gpu_limits *limits);

lk_spmv_shape lk_spmv_shape_choose(lk_type type, const lk_gpu_limits *limits, bool has_shuffles,
                                   bool shares_gathers);

typedef struct lk_spmv_defines {
    char text[256];
} lk_spmv_defines;

/* The kernels on slices or, with no shape, on CSR. */
lk_gpu_source lk_spmv_source(lk_type type, const lk_spmv_shape *shape, lk_spmv_defines *defines);

#endif
