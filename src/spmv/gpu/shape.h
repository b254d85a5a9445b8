/* How the product on slices is laid over a GPU, and the source of each program. */
#ifndef LK_SPMV_GPU_SHAPE_H
#define LK_SPMV_GPU_SHAPE_H

#include "gpu/gpu.h"
#include "spmv/slices/slices.h"

#include "spmv/gpu/form.h"

enum {
    LK_SPMV_MOST_FORMS = 12 /* with code of their own: each adds a fifth of a second to a build */
};

/* No sum depends on it. Equal ones have equal bytes. */
typedef struct lk_spmv_shape {
    int bundles; /* in a group */
    int groups;  /* that a unit should hold at once */
    int slots;   /* of work in a bundle, at most */
    int batch;   /* slots whose loads are under way together */
    int stacks;  /* 1 if slices are stacked */
    int general; /* 1 if any form lacks code of its own */
    int form_count;
    spmv_form forms[LK_SPMV_MOST_FORMS];
} lk_spmv_shape;

lk_spmv_shape lk_spmv_shape_choose(const lk_spmv_slices *slices, lk_type type,
                                   const lk_gpu_limits *limits, bool has_shuffles);

typedef struct lk_spmv_defines {
    char text[1024];
} lk_spmv_defines;

/* The kernels on slices or, with no shape, on CSR. */
lk_gpu_source lk_spmv_source(lk_type type, const lk_spmv_shape *shape, lk_spmv_defines *defines);

#endif
