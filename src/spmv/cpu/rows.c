/* The definition on the host, for one type. */
#include "spmv/cpu/kernels.h"

#include "spmv/definition/row.h"

LK_INLINE void multiply_rows(const lk_spmv_product *p, bool wide_columns, int64_t first,
                             int64_t end) {
    const lk_sparse *m = &p->store->csr;
    const spmv_csr a = {lk_spmv_address(&m->row_indices), lk_spmv_address(&m->column_indices),
                        lk_spmv_address(&m->values), m->row_indices.type == LK_S64, wide_columns};
    const spmv_scales scales = spmv_scales_of(p);
    const spmv_element *x = p->x;
    spmv_element *y = p->y;
    for (int64_t row = first; row < end; row++)
        y[row] = spmv_result(spmv_row_sum(&a, x, row, 0, 1), scales, y + row);
}

void SPMV_TYPED(lk_spmv_rows)(const lk_spmv_product *p, int64_t first, int64_t end) {
    if (p->store->csr.column_indices.type == LK_S64)
        multiply_rows(p, true, first, end);
    else
        multiply_rows(p, false, first, end);
}
