/* The definition on the host, for one type. */
#include "spmv/cpu/kernels.h"

#include "spmv/definition/row.h"

LK_INLINE void multiply_rows(const lk_spmv_product *p, bool wide_starts, bool wide_columns,
                             spmv_scales scales, int64_t first, int64_t end) {
    const lk_sparse *m = &p->store->csr;
    const spmv_csr a = {lk_spmv_address(&m->row_indices), lk_spmv_address(&m->column_indices),
                        lk_spmv_address(&m->values), wide_starts, wide_columns};
    const spmv_element *x = p->x;
    spmv_element *y = p->y;
    for (int64_t row = first; row < end; row++)
        y[row] = spmv_result(spmv_row_sum(&a, x, row, 0, 1), scales, y + row);
}

/* The usual cases are compiled with their constants, which matters in short rows. */
void SPMV_TYPED(lk_spmv_rows)(const lk_spmv_product *p, int64_t first, int64_t end) {
    const bool wide_starts = p->store->csr.row_indices.type == LK_S64;
    const spmv_scales plain = {.alpha = 1};
    if (p->store->csr.column_indices.type == LK_S64)
        multiply_rows(p, wide_starts, true, spmv_scales_of(p), first, end);
    else if (lk_spmv_is_scaled(&p->scales))
        multiply_rows(p, wide_starts, false, spmv_scales_of(p), first, end);
    else if (wide_starts)
        multiply_rows(p, true, false, plain, first, end);
    else
        multiply_rows(p, false, false, plain, first, end);
}
