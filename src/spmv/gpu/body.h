/* The GPU's body, and its two ways to hold a matrix: slices.c and rows.c. */
#ifndef LK_SPMV_GPU_BODY_H
#define LK_SPMV_GPU_BODY_H

#include "spmv/body.h"
#include "spmv/gpu/shape.h"
#include "spmv/gpu/sizes.h"

/* One of the matrix's arrays on the device. */
typedef struct lk_spmv_table {
    void *buffer;
    int64_t offset;
    int64_t capacity; /* 0 if the buffer is the caller's */
} lk_spmv_table;

enum {
    LK_SPMV_TABLES = 10,
    LK_SPMV_RESULT_ARGUMENTS = 5
};

typedef struct lk_spmv_gpu {
    lk_spmv_store store;
    lk_gpu *gpu;
    lk_gpu_job *job;
    lk_gpu_job *code; /* holds only the kernels, so that they can be replaced */
    bool torn;        /* an update failed half way */
    lk_gpu_kernel *product, *finish, *reorder;
    lk_spmv_table tables[LK_SPMV_TABLES];
    lk_spmv_shape shape;
    int items;   /* in a group of the product */
    int team;    /* work-items that share a row of CSR; 0 for the definition */
    int bundles; /* of slices */
    int heavy;   /* split rows that are */
} lk_spmv_gpu;

/* Replaces the program with that of lk_spmv_source(). */
lk_status lk_spmv_gpu_build(lk_spmv_gpu *body, const lk_spmv_shape *shape,
                            lk_gpu_program **program);

/* Makes a table large enough, and copies host memory to it unless `from` is null. If it cannot grow
 * it stays as it was. */
lk_status lk_spmv_table_put(const lk_spmv_gpu *body, lk_spmv_table *table, const void *from,
                            int64_t bytes);

/* What SPMV_IN(x) and SPMV_RESULT stand for in a kernel's arguments. */
typedef struct lk_spmv_vectors {
    lk_gpu_view x;
    lk_gpu_argument result[LK_SPMV_RESULT_ARGUMENTS];
} lk_spmv_vectors;

#define LK_SPMV_IN(view) LK_GPU_ARGUMENT((view).buffer), LK_GPU_ARGUMENT((view).offset)
#define LK_SPMV_RESULT(v) \
    (v)->result[0], (v)->result[1], (v)->result[2], (v)->result[3], (v)->result[4]

/* Stacks what can be, and returns the number of slices that are left. */
int64_t lk_spmv_stack(spmv_slice *slices, int64_t count);

/* Builds the kernels and sends the pattern; sends the values; queues a product. */
lk_status lk_spmv_gpu_prepare_slices(lk_spmv_gpu *body);
lk_status lk_spmv_gpu_send_slices(lk_spmv_gpu *body);
void lk_spmv_gpu_launch_slices(lk_spmv_gpu *body, const lk_spmv_vectors *vectors);

lk_status lk_spmv_gpu_prepare_rows(lk_spmv_gpu *body, bool tuned);
lk_status lk_spmv_gpu_send_rows(lk_spmv_gpu *body);
void lk_spmv_gpu_launch_rows(lk_spmv_gpu *body, const lk_spmv_vectors *vectors);

#endif
