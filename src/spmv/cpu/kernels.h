/* The host's kernels, of which there is a set for each type, and for slices each instruction set.
 */
#ifndef LK_SPMV_CPU_KERNELS_H
#define LK_SPMV_CPU_KERNELS_H

#include "spmv/store.h"

typedef struct lk_spmv_product {
    const lk_spmv_store *store;
    const void *x;
    void *y;
    void *partial_sums;
    lk_spmv_scales scales;
} lk_spmv_product;

/* Each does items `first` to `end` - 1. */
typedef void lk_spmv_kernel(const lk_spmv_product *product, int64_t first, int64_t end);

typedef struct lk_spmv_kernels {
    lk_spmv_kernel *multiply_slices;
    lk_spmv_kernel *finish_splits;
    lk_spmv_kernel *reorder_x; /* into `y` */
} lk_spmv_kernels;

LK_ISA_DECLARE(lk_spmv_kernels, lk_spmv_kernels_f32);
LK_ISA_DECLARE(lk_spmv_kernels, lk_spmv_kernels_f64);
LK_ISA_DECLARE(lk_spmv_kernels, lk_spmv_kernels_c64);
LK_ISA_DECLARE(lk_spmv_kernels, lk_spmv_kernels_c128);

/* The definition, on rows of CSR. */
lk_spmv_kernel lk_spmv_rows_f32, lk_spmv_rows_f64, lk_spmv_rows_c64, lk_spmv_rows_c128;

/* For the sources that are compiled once for each type, which SPMV_TYPE names. */
#ifdef SPMV_TYPE
#include "spmv/definition/numbers.h"

#define SPMV_TYPED(name) LK_ISA_EXPAND(name, SPMV_TYPE)

static inline spmv_scales spmv_scales_of(const lk_spmv_product *product) {
    const lk_spmv_scales *s = &product->scales;
    return (spmv_scales){s->alpha, s->beta, s->alpha_imaginary, s->beta_imaginary};
}
#endif

#endif
